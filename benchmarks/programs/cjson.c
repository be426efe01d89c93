#include "cJSON.h"
#include "workload.h"

/* No numbers, which would measure the C library's strtod. */
static void work(int amount) {
    char *text = make_records(
        "[",
        "{\"id\": \"%d\", \"name\": \"Number %d of the \\\"list\\\" \\u00e9\",\n"
        "  \"tags\": [true, null, {\"size\": \"%d\"}], \"note\": \"Plain text that ends in %d.\"},\n",
        100, "{}]");
    for (int round = 0; round < amount; round++) {
        cJSON *tree = cJSON_Parse(text);
        char *printed = cJSON_Print(tree);
        cJSON_Minify(printed);
        note_bytes(printed, strlen(printed));
        note(cJSON_Compare(cJSON_GetArrayItem(tree, 7), cJSON_GetArrayItem(tree, 7), 0));
        free(printed);
        cJSON_Delete(tree);
    }
}
