/* A file to try the report on:  fullrestrict explain report.c */

struct image {
  unsigned char *restrict out;
  const unsigned char *restrict in;
  int size;
};

void invert(struct image *m) {
  for (int i = 0; i < m->size; i++)
    m->out[i] = 255 - m->in[i];
}

float *restrict mix;

void add_track(const float *track, const float *gain, int n) {
  for (int i = 0; i < n; i++)
    mix[i] += *gain * track[i];
}
