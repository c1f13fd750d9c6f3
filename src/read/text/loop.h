/* A program in an endless loop can write the same bytes until the disk is full. */
#ifndef READ_TEXT_LOOP_H
#define READ_TEXT_LOOP_H

#include "input/decode.h"

enum {
    LOOP_LONGEST = 16 * 1024, /* bytes of one turn, which here is two of the program's */
    LOOP_SEEN = 4 * LOOP_LONGEST,
};

/* How many bytes from `offset` on repeat, in turns of `*period` bytes, all that lies between `start` and there. That
 * must be at least LOOP_SEEN. */
size_t loop_length(struct slice bytes, size_t start, size_t offset, size_t *period);

/* Moves the decoder, and its line number, past the turns that repeat what it has read since `start`, but for the last
 * few, which lead to what follows. `line` is room to work in. */
void loop_pass(struct decoder *decoder, size_t start, char line[DECODED_SIZE]);

#endif
