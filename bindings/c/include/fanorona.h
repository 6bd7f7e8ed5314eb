/* Fanorona's endgame tables. Licence: MIT or Apache-2.0. */

#ifndef FANORONA_H
#define FANORONA_H

/* Made by cbindgen. To make it again, in bindings/c: cbindgen src/lib.rs -c cbindgen.toml -o include/fanorona.h */

#include <stddef.h>
#include <stdint.h>

/**
 * Stands in the place of a value after any status but `FANORONA_OK`.
 */
#define FANORONA_NO_VALUE -128

/**
 * Stands in the place of a distance for a draw, and where its file is not installed.
 */
#define FANORONA_NO_DISTANCE -1

/**
 * How a call ended. After any but `FANORONA_OK`, `fanorona_last_error` gives the cause.
 */
typedef enum {
  /**
   * The answer has been written.
   */
  FANORONA_OK = 0,
  /**
   * The tables do not settle the position.
   */
  FANORONA_UNKNOWN = 1,
  /**
   * A pointer is null, the tables are closed, or the bitboards are no position of the board.
   */
  FANORONA_BAD_ARGUMENT = 2,
  /**
   * A table that the answer needs is damaged, or cannot be read.
   */
  FANORONA_BAD_TABLE = 3,
  /**
   * A fault in this library.
   */
  FANORONA_INTERNAL_ERROR = 4,
} FanoronaStatus;

/**
 * The tables of one board and rule set. Any number of threads may probe them at once, and they share one cache.
 */
typedef struct FanoronaTablebase FanoronaTablebase;

/**
 * A position's value and distances, with the winner hurrying and the loser delaying.
 */
typedef struct {
  /**
   * For the side to move: 1 for a win, 0 for a draw and -1 for a loss.
   */
  int8_t value;
  /**
   * The turns up to and including the next capture.
   */
  int32_t dtc;
  /**
   * The turns until the game ends.
   */
  int32_t dte;
} FanoronaProbe;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Opens a folder that `fanorona build` has filled. Gives NULL if that fails, or if it holds no table of this game.
 *
 * `board` is a name such as "sivy", or a size such as "7x5", of at most 64 points. `rules` is a name such as "standard".
 * NULL stands for those two. The cache takes memory as it fills, up to `cache_bytes`, or 128 MiB if that is 0.
 *
 * # Safety
 * Each text is NULL, or ends in a zero byte. On Windows, `folder` is UTF-8.
 */
FanoronaTablebase *fanorona_open(const char *folder,
                                 const char *board,
                                 const char *rules,
                                 size_t cache_bytes);

/**
 * The most stones, of both sides together, up to which every table was there at `fanorona_open`. 0 for tables that
 * are NULL or closed.
 *
 * # Safety
 * `tables` is NULL, or comes from `fanorona_open`.
 */
uint32_t fanorona_max_stones(const FanoronaTablebase *tables);

/**
 * Writes the value for the side to move: 1 for a win, 0 for a draw and -1 for a loss. Bit `row * columns + column` of
 * a bitboard stands for a point, so a1 is bit 0.
 *
 * This is the call for a search. It gives `FANORONA_UNKNOWN` at once, with no look at the disk, unless every table that
 * the position could need was there at `fanorona_open`.
 *
 * # Safety
 * `tables` is NULL, or comes from `fanorona_open`. `value` is NULL, or can be written.
 */
FanoronaStatus fanorona_value(const FanoronaTablebase *tables, uint64_t mover, uint64_t opponent, int8_t *value);

/**
 * Writes the value and the distances that are installed.
 *
 * This is the call for the root. Beyond the tables it plays out forced captures, for up to some 10 ms, and so settles
 * more than `fanorona_value` does.
 *
 * # Safety
 * `tables` is NULL, or comes from `fanorona_open`. `probe` is NULL, or can be written.
 */
FanoronaStatus fanorona_probe(const FanoronaTablebase *tables, uint64_t mover, uint64_t opponent, FanoronaProbe *probe);

/**
 * Frees the tables and their cache. A later probe gives `FANORONA_BAD_ARGUMENT`. Closing NULL, or closing twice, does
 * nothing.
 *
 * # Safety
 * `tables` is NULL, or comes from `fanorona_open`. No other thread is in the middle of a call on these tables.
 */
void fanorona_close(FanoronaTablebase *tables);

/**
 * Why this thread's last call that failed did so, in UTF-8; "" if none has. The text lasts until another call fails on
 * this thread.
 */
const char *fanorona_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* FANORONA_H */
