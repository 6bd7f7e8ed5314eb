/* Probes one ending of sivy, which needs `fanorona build --board sivy --stones 3`.
 *
 *     cc probe.c $(pkg-config --cflags --libs fanorona) -o probe && ./probe FOLDER
 */
#include <fanorona.h>
#include <stdio.h>

static uint64_t point(char column, int row) { return UINT64_C(1) << ((row - 1) * 9 + (column - 'a')); }

int main(int argc, char **argv) {
    FanoronaTablebase *tables = fanorona_open(argc > 1 ? argv[1] : "tables", "sivy", "standard", 0);
    if (!tables) {
        fprintf(stderr, "error: %s\n", fanorona_last_error());
        return 1;
    }

    FanoronaProbe probe;
    FanoronaStatus status = fanorona_probe(tables, point('c', 5) | point('b', 4), point('d', 3), &probe);
    if (status == FANORONA_OK) {
        const char *names[] = {"loss", "draw", "win"};
        printf("%s, dtc %d\n", names[probe.value + 1], (int)probe.dtc);
    } else {
        fprintf(stderr, "error: %s\n", fanorona_last_error());
    }
    fanorona_close(tables);
    return status != FANORONA_OK;
}
