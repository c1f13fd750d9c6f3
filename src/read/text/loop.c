#include "read/text/loop.h"

enum {
    PROBE_SIZE = 256,
    MOST_PERIODS_TRIED = 8,
    STEP = 4096,
};

size_t loop_length(struct slice bytes, size_t start, size_t offset, size_t *period) {
    const uint8_t *first = bytes.data + start;
    const uint8_t *again = first;
    for (int tried = 0; tried < MOST_PERIODS_TRIED;) {
        again = memchr(again + 1, *first, (size_t)(first + LOOP_LONGEST / 2 - again));
        if (!again)
            return 0;
        if (memcmp(first, again, PROBE_SIZE) != 0)
            continue;
        tried++;
        if (memcmp(first, again, (size_t)(bytes.data + offset - again)) != 0)
            continue;
        *period = 2 * (size_t)(again - first); /* whole units, also of UTF-16 */
        size_t end = offset;
        while (slice_holds(bytes, end, STEP) && memcmp(bytes.data + end, bytes.data + end - *period, STEP) == 0)
            end += STEP;
        return end - offset;
    }
    return 0;
}

void loop_pass(struct decoder *decoder, size_t start, char line[DECODED_SIZE]) {
    struct decode_position before = decoder->position;
    size_t period = 1;
    size_t length = loop_length(decoder->bytes, start, before.offset, &period);
    while (length > LOOP_SEEN && decoder->position.offset < before.offset + period)
        (void)decoder_next(decoder, line, &(bool){false});
    uint32_t lines = decoder->position.line - before.line;
    /* An endless line is cut in the same places again only from the next stretch on. */
    size_t rest = lines ? LOOP_SEEN : DECODE_STRETCH + 2 * LOOP_SEEN;
    /* A line that ends behind the turn would be counted twice. */
    bool is_whole = !lines || decoder->position.offset == before.offset + period;
    size_t turns = is_whole && length > rest ? (length - rest) / period : 0;
    decoder->position = (struct decode_position){before.offset + turns * period, before.line + (uint32_t)turns * lines};
}
