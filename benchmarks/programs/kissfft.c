#include "kiss_fft.h"
#include "workload.h"

static void work(int amount) {
    enum { SIZE = 840 }; /* Has each radix. */
    static kiss_fft_cpx signal[SIZE], spectrum[SIZE], restored[SIZE];
    kiss_fft_cfg forward = kiss_fft_alloc(SIZE, 0, 0, 0), inverse = kiss_fft_alloc(SIZE, 1, 0, 0);
    for (int i = 0; i < SIZE; i++) signal[i].r = next_random() % 1000;
    for (int round = 0; round < amount; round++) {
        kiss_fft(forward, signal, spectrum);
        kiss_fft(inverse, spectrum, restored);
        note(restored[round % SIZE].r / SIZE + 0.5f);
    }
}
