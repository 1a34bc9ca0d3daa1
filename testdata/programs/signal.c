/* Writes input for the codecs: "sound" is 40 s of 48 kHz stereo PCM, and
 * "picture" a 1536 x 1024 PPM. Both mix tones, edges and noise. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static double noise(void) {
  static uint32_t seed = 1;
  seed = seed * 1664525 + 1013904223;
  return (seed >> 8) / 8388608.0 - 1;
}

static void sound(void) {
  for (int i = 0; i < 40 * 48000; i++) {
    int note = i / 12000;
    double t = i / 48000.0, decay = exp(-(i % 12000) / 4000.0);
    double phase = 2 * M_PI * 110 * pow(2, note * 7 % 24 / 12.0) * t;
    for (int channel = 0; channel < 2; channel++) {
      double tone = sin(phase) + 0.5 * sin((2 + channel) * phase) + 0.3 * sin(5 * phase);
      int16_t sample = 9000 * decay * tone + 1500 * decay * decay * noise();
      fwrite(&sample, sizeof sample, 1, stdout);
    }
  }
}

static void picture(void) {
  printf("P6\n1536 1024\n255\n");
  for (int y = 0; y < 1024; y++)
    for (int x = 0; x < 1536; x++)
      for (int c = 0; c < 3; c++)
        putchar(110 + 60 * sin(x * y / (9000.0 + 2000 * c)) + 40 * ((x / 97 + y / 61) % 2) + 5 * noise());
}

int main(int argc, char **argv) {
  if (argc == 2 && !strcmp(argv[1], "sound"))
    sound();
  else if (argc == 2 && !strcmp(argv[1], "picture"))
    picture();
  else
    return fputs("usage: signal sound|picture\n", stderr), 2;
}
