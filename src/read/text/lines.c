#include "read/text/lines.h"

#include "read/text/clean.h"
#include "read/text/loop.h"
#include "read/text/margin.h"
#include "read/text/unflatten.h"

#include <stdlib.h>

enum {
    SAMPLES = 16,
    SAMPLE_SIZE = 16 * 1024,
    SLOT_COUNT = 128,
    SHORTEST_FLATTENED = 60,
};
_Static_assert(LINES_BEHIND + 1 + LINES_AHEAD <= SLOT_COUNT, "the window must fit the ring");

struct slot {
    struct line line;
    struct lines_position position;
    char bytes[DECODED_SIZE];
};

/* `oldest`, `current` and `end` count lines from the input's start. */
struct lines {
    struct decoder decoder;
    struct prefixes prefixes;
    bool has_margins;
    size_t oldest;
    size_t current;
    size_t end;
    size_t cuts;
    size_t limit; /* an offset */
    bool met_limit;
    size_t kept_until; /* an offset: nothing that was read behind it is kept */
    size_t held_from;  /* and between these lies what may yet be; 0 if nothing */
    size_t held_until;
    size_t next_search;
    size_t loop_start; /* the last that was passed, which a second reading passes too */
    struct decode_position loop_end;
    const char *rest; /* of `flattened`: the lines that it still holds, or NULL */
    struct slot flattened;
    struct slot slots[SLOT_COUNT];
};

struct lines *lines_create(struct slice bytes) {
    struct lines *lines = malloc(sizeof *lines);
    if (!lines)
        return NULL;
    memset(lines, 0, offsetof(struct lines, flattened)); /* the slots are large, and written before they are read */
    decoder_init(&lines->decoder, bytes);
    lines->limit = lines->loop_start = SIZE_MAX;
    lines->next_search = DECODE_STRETCH;
    return lines;
}

void lines_destroy(struct lines *lines) {
    if (lines)
        decoder_deinit(&lines->decoder);
    free(lines);
}

/* Where whole turns of a loop gave nothing to keep, the others cannot: the window is the same in each. */
static void pass_loop(struct lines *lines, char room[DECODED_SIZE]) {
    size_t offset = lines->decoder.position.offset;
    size_t oldest = lines->oldest < lines->end ? lines->slots[lines->oldest % SLOT_COUNT].position.line.offset : 0;
    /* What began within the last turn will fare as its like did in those before. */
    bool is_settled = lines->held_until + LOOP_SEEN <= oldest || lines->held_from + LOOP_LONGEST >= oldest;
    if (is_settled && lines->kept_until + LOOP_SEEN <= oldest)
        loop_pass(&lines->decoder, oldest - LOOP_SEEN, room);
    if (lines->decoder.position.offset > offset) {
        lines->loop_start = offset;
        lines->loop_end = lines->decoder.position;
    }
    lines->next_search = lines->decoder.position.offset + DECODE_STRETCH;
}

static bool decode_line(struct lines *lines, struct slot *slot) {
    if (lines->decoder.position.offset == lines->loop_start)
        lines->decoder.position = lines->loop_end;
    else if (lines->decoder.position.offset >= lines->next_search)
        pass_loop(lines, slot->bytes);
    slot->position = (struct lines_position){.line = lines->decoder.position};
    for (bool after_blank = false;; after_blank = true) {
        uint32_t number = lines->decoder.position.line;
        bool plain = false;
        lines->met_limit |= lines->decoder.position.offset > lines->limit;
        if (lines->met_limit || !decoder_next(&lines->decoder, slot->bytes, &plain))
            return false;
        if (lines->has_margins)
            (void)margin_remove(slot->bytes);
        if (!slot->bytes[0]) {
            decoder_pass_empty(&lines->decoder);
            continue;
        }
        const char *stamp = clean_line(slot->bytes, plain);
        const char *text = lines->prefixes.count ? clean_skip_margin(prefixes_skip(&lines->prefixes, stamp)) : stamp;
        if (*text) {
            slot->line = (struct line){clean_skip_stamp(text), stamp, number, after_blank};
            return true;
        }
    }
}

void lines_learn_prefixes(struct lines *lines, prefix_veto_fn is_format, const void *user) {
    struct decoder *decoder = &lines->decoder;
    struct decode_position start = decoder->position;
    size_t stride = decoder->bytes.size / SAMPLES / 2 * 2;
    for (size_t i = 0; i < SAMPLES && decoder->position.offset < decoder->bytes.size; i++) {
        bool plain = false;
        if (i * stride > decoder->position.offset) {
            decoder->position.offset = i * stride;
            (void)decoder_next(decoder, lines->flattened.bytes, &plain); /* the rest of a line */
        }
        size_t end = decoder->position.offset + SAMPLE_SIZE;
        while (decoder->position.offset < end && decoder_next(decoder, lines->flattened.bytes, &plain)) {
            lines->has_margins |= margin_remove(lines->flattened.bytes);
            const char *line = clean_line(lines->flattened.bytes, plain);
            if (*line)
                prefixes_learn(&lines->prefixes, line, is_format, user);
        }
    }
    prefixes_learn(&lines->prefixes, NULL, is_format, user);
    decoder->position = start;
}

static void take_part(struct lines *lines, struct slot *slot) {
    const struct slot *whole = &lines->flattened;
    size_t length = unflatten_first(lines->rest);
    memcpy(slot->bytes, lines->rest, length);
    slot->bytes[length] = '\0';
    slot->line = (struct line){slot->bytes, slot->bytes, whole->line.number, false};
    slot->position = (struct lines_position){whole->position.line, (size_t)(lines->rest - whole->bytes)};
    lines->rest = lines->rest[length] ? lines->rest + length + 1 : NULL;
}

static void start_parts(struct lines *lines, const struct slot *slot, size_t skipped) {
    memcpy(lines->flattened.bytes, slot->line.text, strlen(slot->line.text) + 1);
    lines->flattened.position = slot->position;
    lines->flattened.line.number = slot->line.number;
    lines->rest = lines->flattened.bytes + skipped;
}

static bool load_line(struct lines *lines) {
    struct slot *slot = &lines->slots[lines->end % SLOT_COUNT];
    if (!lines->rest) {
        if (!decode_line(lines, slot))
            return false;
        size_t size = lines->decoder.position.offset - slot->position.line.offset;
        if (size >= SHORTEST_FLATTENED && unflatten_is_needed(slot->line.text))
            start_parts(lines, slot, 0);
    }
    if (lines->rest)
        take_part(lines, slot);
    lines->end++;
    return true;
}

static const struct line *load_up_to(struct lines *lines, size_t index) {
    while (index >= lines->end)
        if (!load_line(lines))
            return NULL;
    return &lines->slots[index % SLOT_COUNT].line;
}

const struct line *lines_at(struct lines *lines, int distance) {
    if (distance > LINES_AHEAD || (distance < 0 && (size_t)-distance > lines->current - lines->oldest))
        return NULL;
    size_t index = lines->current + (size_t)distance;
    return index < lines->end ? &lines->slots[index % SLOT_COUNT].line : load_up_to(lines, index);
}

void lines_advance(struct lines *lines) {
    if (lines->current == lines->end && !load_up_to(lines, lines->current))
        return;
    lines->current++;
    if (lines->current - lines->oldest > LINES_BEHIND)
        lines->oldest++;
}

void lines_cut(struct lines *lines, size_t length) {
    struct line *line = &lines->slots[lines->current % SLOT_COUNT].line;
    line->stamp = line->text = line->text + length;
    lines->cuts++;
}

size_t lines_passed(const struct lines *lines) {
    return lines->current + lines->cuts;
}

void lines_hold(struct lines *lines) {
    lines->held_until = lines->decoder.position.offset;
    lines->held_from = lines->held_from ? lines->held_from : lines->held_until;
}

void lines_settle(struct lines *lines, bool is_kept) {
    lines->held_from = lines->held_until = 0;
    if (is_kept)
        lines->kept_until = lines->decoder.position.offset;
}

struct lines_mark lines_mark(struct lines *lines) {
    return (struct lines_mark){lines->slots[lines->oldest % SLOT_COUNT].position, lines->oldest, lines->current};
}

void lines_return(struct lines *lines, struct lines_mark mark) {
    if (lines->end - mark.oldest_index >= SLOT_COUNT) {
        lines->decoder.position = mark.oldest.line;
        lines->end = mark.oldest_index;
        lines->rest = NULL;
        struct slot *slot = &lines->slots[lines->end % SLOT_COUNT];
        if (mark.oldest.skipped && decode_line(lines, slot))
            start_parts(lines, slot, mark.oldest.skipped);
    }
    lines->oldest = mark.oldest_index;
    lines->current = mark.current;
    (void)lines_at(lines, 0);
}

struct lines *lines_branch(const struct lines *lines, size_t offset) {
    struct lines *branch = lines_create(lines->decoder.bytes);
    if (!branch)
        return NULL;
    branch->prefixes = lines->prefixes;
    branch->has_margins = lines->has_margins;
    branch->next_search = SIZE_MAX;
    branch->decoder.position.offset = offset;
    (void)decoder_next(&branch->decoder, branch->flattened.bytes, &(bool){false});
    return branch;
}

bool lines_loop_at(const struct lines *lines, size_t offset) {
    struct slice stretch = slice_part(lines->decoder.bytes, offset, DECODE_STRETCH);
    return stretch.size == DECODE_STRETCH &&
           loop_length(stretch, 0, LOOP_SEEN, &(size_t){0}) == DECODE_STRETCH - LOOP_SEEN;
}

void lines_limit(struct lines *lines, size_t bytes) {
    lines->limit = lines->decoder.position.offset + bytes;
}

bool lines_may_differ(const struct lines *lines) {
    return lines->met_limit || lines->decoder.page_chosen;
}

void lines_pass(struct lines *lines, struct lines_stretch stretch) {
    uint32_t number = lines_mark(lines).oldest.line.line;
    lines->decoder.position = (struct decode_position){stretch.end, number + stretch.numbers};
    lines->rest = NULL;
    lines->end = lines->oldest += stretch.count;
    lines->current += stretch.count;
    (void)lines_at(lines, 0);
}
