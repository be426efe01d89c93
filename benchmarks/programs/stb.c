#include "stb_image_resize.h"
#include "stb_image_write.h"
#include "stb_perlin.h"
#include "workload.h"

static void receive(void *context, void *bytes, int size) { note_bytes(bytes, size); }

static void work(int amount) {
    enum { SIDE = 64, LARGER = 100 };
    static unsigned char image[SIDE * SIDE * 3], resized[LARGER * LARGER * 3];
    for (int round = 0; round < amount; round++) {
        for (int i = 0; i < SIDE * SIDE * 3; i++) {
            float x = i / 3 % SIDE * 0.11f, y = i / 3 / SIDE * 0.07f;
            image[i] = 128 + 100 * stb_perlin_noise3(x, y, round + i % 3 * 0.3f, 0, 0, 0);
        }
        check(stbir_resize_uint8(image, SIDE, SIDE, 0, resized, LARGER, LARGER, 0, 3));
        check(stbi_write_jpg_to_func(receive, NULL, LARGER, LARGER, 3, resized, 90));
    }
}
