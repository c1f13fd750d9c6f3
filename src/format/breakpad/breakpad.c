/* Opening a .sym file, its identity and its unwind records. */
#include "format/breakpad/index.h"

#include "base/utf.h"

#include <stdlib.h>

enum {
    HEADER_SIZE = 8192,
    MOST_CFI_STEPS = 4096,
};

static const char *copy_unless_empty(struct arena *arena, struct slice text) {
    return text.size ? utf8_copy(arena, text) : NULL;
}

bool breakpad_identify(struct arena *arena, struct slice text, struct breakpad_identity *identity) {
    struct slice header = utf8_of_marked(arena, slice_part(text, 0, HEADER_SIZE));
    struct cursor line = cursor_at(header, 0);
    while (cursor_left(&line) && breakpad_rest_of_line(&line).size == 0)
        cursor_seek(&line, breakpad_next_line(header, line.offset));
    if (!breakpad_accept(&line, "MODULE"))
        return false;
    (void)breakpad_word(&line); /* the system */
    (void)breakpad_word(&line); /* the processor */
    *identity = (struct breakpad_identity){.debug_id = utf8_copy(arena, breakpad_word(&line))};
    identity->debug_file = utf8_copy(arena, breakpad_rest_of_line(&line));
    if (line.failed)
        return false;
    while (cursor_left(&line)) {
        cursor_seek(&line, breakpad_next_line(header, line.offset));
        if (breakpad_accept(&line, "INFO") && breakpad_accept(&line, "CODE_ID")) {
            identity->code_id = copy_unless_empty(arena, breakpad_word(&line));
            break;
        }
    }
    return true;
}

struct breakpad *breakpad_open(struct slice text, struct slice saved_index) {
    struct breakpad *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->text = utf8_of_marked(&reader->arena, text);
    if (!reader->arena.failed && (breakpad_index_load(reader, saved_index) || breakpad_index_build(reader)))
        return reader;
    breakpad_close(reader);
    return NULL;
}

void breakpad_close(struct breakpad *reader) {
    if (!reader)
        return;
    for (size_t kind = 0; kind < BREAKPAD_INDEXED_KINDS; kind++)
        buffer_deinit(&reader->built[kind]);
    arena_deinit(&reader->arena);
    free(reader);
}

bool breakpad_built_index(const struct breakpad *reader) {
    return reader->built_index;
}

struct breakpad_damage breakpad_damage(const struct breakpad *reader) {
    return reader->damage;
}

bool breakpad_has_functions(const struct breakpad *reader) {
    return reader->tables[BREAKPAD_FUNC].size != 0;
}

bool breakpad_frame_data(const struct breakpad *reader, uint64_t offset, struct frame_data *data) {
    struct breakpad_record record;
    if (!breakpad_find_holding(reader, BREAKPAD_FRAME_DATA, offset, &record) &&
        !breakpad_find_holding(reader, BREAKPAD_FPO, offset, &record))
        return false;
    *data = (struct frame_data){
        .start = record.start,
        .size = (uint32_t)record.size,
        .prolog_size = record.win[BREAKPAD_WIN_PROLOG_SIZE],
        .parameter_size = record.win[BREAKPAD_WIN_PARAMETER_SIZE],
        .saved_register_size = record.win[BREAKPAD_WIN_SAVED_REGISTER_SIZE],
        .local_size = record.win[BREAKPAD_WIN_LOCAL_SIZE],
    };
    if (record.win[BREAKPAD_WIN_HAS_PROGRAM])
        data->program = breakpad_rest_of_line(&record.rest);
    else
        data->allocates_base_pointer = breakpad_hex(&record.rest) != 0;
    return true;
}

struct cfi_step {
    uint64_t address;
    struct slice rules;
};

static int compare_steps(const void *left_step, const void *right_step) {
    const struct cfi_step *left = left_step;
    const struct cfi_step *right = right_step;
    if (left->address != right->address)
        return left->address < right->address ? -1 : 1;
    return (left->rules.data > right->rules.data) - (left->rules.data < right->rules.data);
}

bool breakpad_cfi(const struct breakpad *reader, struct arena *arena, uint64_t offset, struct cfi_rules *rules) {
    struct breakpad_record first;
    if (!breakpad_find_holding(reader, BREAKPAD_CFI_INIT, offset, &first))
        return false;
    ARRAY(struct cfi_step) steps = {0};
    size_t at = first.rest.offset;
    for (size_t count = 0; count < MOST_CFI_STEPS && at < reader->text.size; count++) {
        struct breakpad_record record;
        at = breakpad_next_keyword_line(reader->text, at);
        breakpad_read_record(reader->text, at, &record);
        if (record.kind == BREAKPAD_CFI_INIT)
            break;
        uint64_t address = breakpad_hex(&record.rest);
        if (record.kind == BREAKPAD_CFI_STEP && !record.rest.failed && address >= first.start && address <= offset &&
            !breakpad_at_line_end(&record.rest))
            ARRAY_APPEND(arena, &steps, (struct cfi_step){address, breakpad_rest_of_line(&record.rest)});
    }
    if (steps.count > 1)
        qsort(steps.items, steps.count, sizeof *steps.items, compare_steps);
    *rules = (struct cfi_rules){0};
    ARRAY_APPEND(arena, &rules->lines, breakpad_rest_of_line(&first.rest));
    for (size_t i = 0; i < steps.count; i++)
        ARRAY_APPEND(arena, &rules->lines, steps.items[i].rules);
    return true;
}
