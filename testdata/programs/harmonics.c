/* Spherical harmonic transforms with libsharp, there and back, of spin 0 and 2.
 * Prints a hash of the coefficients, and fails if they did not come back. */
#include <complex.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "libsharp/sharp_almhelpers.h"
#include "libsharp/sharp_geomhelpers.h"

enum { LMAX = 1023, RINGS = LMAX + 1, PIXELS = 2 * RINGS, ROUNDS = 4 };

static double complex coefficient(int part, int l, int m) {
  return l < 2 ? 0 : (l * 7 + m * 3 + part) % 11 - 5 + (m ? (l + m) % 5 - 2 : 0) * I;
}

int main(void) {
  sharp_geom_info *grid;
  sharp_alm_info *layout;
  sharp_make_gauss_geom_info(RINGS, PIXELS, 0, 1, PIXELS, &grid);
  sharp_make_triangular_alm_info(LMAX, LMAX, 1, &layout);
  size_t count = (LMAX + 1) * (LMAX + 2) / 2;
  double complex *alm[2];
  double *map[2];
  for (int part = 0; part < 2; part++) {
    alm[part] = calloc(count, sizeof **alm);
    map[part] = calloc(RINGS * PIXELS, sizeof **map);
    for (int m = 0; m <= LMAX; m++)
      for (int l = m; l <= LMAX; l++)
        alm[part][sharp_alm_index(layout, l, m)] = coefficient(part, l, m);
  }

  for (int round = 0; round < ROUNDS; round++)
    for (int spin = 0; spin <= 2; spin += 2) {
      sharp_execute(SHARP_ALM2MAP, spin, alm, map, grid, layout, SHARP_DP, NULL, NULL);
      sharp_execute(SHARP_MAP2ALM, spin, alm, map, grid, layout, SHARP_DP, NULL, NULL);
    }

  uint64_t hash = 0;
  for (int part = 0; part < 2; part++) {
    for (int m = 0; m <= LMAX; m++)
      for (int l = m; l <= LMAX; l++)
        if (!(cabs(alm[part][sharp_alm_index(layout, l, m)] - coefficient(part, l, m)) < 1e-6))
          return fprintf(stderr, "coefficient %d, %d is wrong\n", l, m), 1;
    for (size_t i = 0; i < count * sizeof **alm; i++)
      hash = hash * 1099511628211u + ((unsigned char *)alm[part])[i];
  }
  printf("%016llx\n", (unsigned long long)hash);
}
