/* Breakpad's text symbol files (docs/symbol_files.md in google/breakpad).
 *
 * Opening makes one pass that builds a small index, or takes a saved one; a look-up parses only the few lines that it
 * needs. An open reader borrows its text and saved index, and is immutable: threads may share it without a lock. */
#ifndef FORMAT_BREAKPAD_BREAKPAD_H
#define FORMAT_BREAKPAD_BREAKPAD_H

#include "base/buffer.h"
#include "format/debug_info.h"

struct breakpad;

/* From the MODULE and INFO CODE_ID lines. Compare the ids without regard to case. */
struct breakpad_identity {
    const char *debug_id;
    const char *debug_file;
    const char *code_id; /* NULL if not given */
};

/* Lines that are no record, and were passed over. */
struct breakpad_damage {
    uint64_t line_count;
    uint64_t first_line; /* from 1 */
};

/* Reads only the first lines. False if the text is not a symbol file. */
bool breakpad_identify(struct arena *arena, struct slice text, struct breakpad_identity *identity);

/* `saved_index` may be empty. One that is damaged, or was made from other text, is ignored. NULL without memory. */
struct breakpad *breakpad_open(struct slice text, struct slice saved_index);
void breakpad_close(struct breakpad *reader);

/* Whether opening had to make the pass, so that the index is worth saving. */
bool breakpad_built_index(const struct breakpad *reader);
void breakpad_save_index(const struct breakpad *reader, struct buffer *bytes);

struct breakpad_damage breakpad_damage(const struct breakpad *reader);

/* Whether there are FUNC records, and not just publics. */
bool breakpad_has_functions(const struct breakpad *reader);

/* The FUNC that holds the offset; else the nearest PUBLIC at or before it, unless a FUNC lies between the two. */
bool breakpad_lookup(const struct breakpad *reader, struct arena *arena, uint64_t offset, struct symbol *symbol);

/* The innermost STACK WIN record of type 4, else of type 0. */
bool breakpad_frame_data(const struct breakpad *reader, uint64_t offset, struct frame_data *data);

bool breakpad_cfi(const struct breakpad *reader, struct arena *arena, uint64_t offset, struct cfi_rules *rules);

#endif
