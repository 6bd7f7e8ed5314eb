/* C's side of run.py, which does what benches/bitboards.rs does in its loop.
 *
 *     loop FOLDER FILE
 */
#include <fanorona.h>
#include <stdio.h>
#include <time.h>

enum { PROBES = 1000000, ROUNDS = 3 };

static uint64_t pairs[PROBES][2];

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[2], "rb") : NULL;
    size_t count = file ? fread(pairs, sizeof pairs[0], PROBES, file) : 0;
    if (count == 0) return fputs("usage: loop FOLDER FILE\n", stderr), 2;
    FanoronaTablebase *tables = fanorona_open(argv[1], "sivy", "standard", 0);
    if (!tables) return fprintf(stderr, "error: %s\n", fanorona_last_error()), 1;

    size_t passes = (PROBES + count - 1) / count;
    double best = 1e9;
    long sum = 0;
    for (int round = 0; round < ROUNDS; round++) {
        double began = seconds();
        for (size_t pass = 0; pass < passes; pass++) {
            sum = 0;
            for (size_t at = 0; at < count; at++) {
                int8_t value;
                if (fanorona_value(tables, pairs[at][0], pairs[at][1], &value) != FANORONA_OK)
                    return fprintf(stderr, "error: %s\n", fanorona_last_error()), 1;
                sum += value;
            }
        }
        double taken = seconds() - began;
        best = taken < best ? taken : best;
    }
    printf("%f %ld\n", 1e9 * best / (passes * count), sum);
    fanorona_close(tables);
    return 0;
}
