#include "workload.h"
#include <yaml.h>

static void work(int amount) {
    char *text = make_records(
        "# People\n",
        "- id: %d\n  name: \"Number %d of the list\"\n  tags: [red, green, {size: %d}]\n"
        "  note: |\n    A plain block of text,\n    which ends in %d.\n",
        100, "");
    for (int round = 0; round < amount; round++) {
        yaml_parser_t parser;
        yaml_event_t event;
        yaml_parser_initialize(&parser);
        yaml_parser_set_input_string(&parser, (unsigned char *)text, strlen(text));
        for (int type = 0; type != YAML_STREAM_END_EVENT; yaml_event_delete(&event)) {
            check(yaml_parser_parse(&parser, &event));
            note(type = event.type);
            note(event.end_mark.index);
        }
        yaml_parser_delete(&parser);
    }
}
