/* Cuts bytes into lines of UTF-8, whatever their encoding. */
#ifndef INPUT_DECODE_H
#define INPUT_DECODE_H

#include "os/code_page.h"

enum {
    DECODE_LONGEST = 4096,       /* bytes or UTF-16 units; a longer line comes in parts */
    DECODE_STRETCH = 256 * 1024, /* bytes; such a line is also cut behind each multiple, wherever reading began */
    DECODED_SIZE = 3 * DECODE_LONGEST + 8,
};

enum encoding {
    ENCODING_BYTES, /* UTF-8, or an ANSI code page for each line that is not */
    ENCODING_UTF16_LITTLE,
    ENCODING_UTF16_BIG,
};

struct decode_position {
    size_t offset;
    uint32_t line;
};

struct decoder {
    struct slice bytes;
    enum encoding encoding;
    struct decode_position position;
    bool ordinary[256]; /* printable ASCII that is no sign of markup */
    bool escaped;       /* the text stands in the strings of a JSON document */
    bool page_chosen;
    struct code_page *page;
};

/* Judges by the start. */
bool decode_is_text(struct slice bytes);

void decoder_init(struct decoder *decoder, struct slice bytes);
void decoder_deinit(struct decoder *decoder);

/* Writes the next line, without its end. `plain` says that it is printable ASCII without markup. False at the end. */
bool decoder_next(struct decoder *decoder, char line[DECODED_SIZE], bool *plain);

/* Passes what empty lines it can at little cost. */
void decoder_pass_empty(struct decoder *decoder);

#endif
