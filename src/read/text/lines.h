/* A moving window of cleaned lines over text in any encoding. Its memory does not depend on the input's size. */
#ifndef READ_TEXT_LINES_H
#define READ_TEXT_LINES_H

#include "input/decode.h"
#include "read/text/prefix.h"

enum {
    LINES_BEHIND = 24,
    LINES_AHEAD = 100,
};

/* Never empty. Valid UTF-8, trimmed, with one space for each run of blanks and tabs, ASCII for full-width
 * punctuation and curly quotes, and without the marks of mail, Markdown, HTML, terminals and logs. */
struct line {
    const char *text;
    const char *stamp; /* the same line from its logger's prefix on; equal to `text` if it has none */
    uint32_t number;  /* in the original, from 1. Overlong lines and those run together come in parts with one number */
    bool after_blank; /* only a hint: some editors put a blank line after every line */
};

struct lines;

struct lines_position {
    struct decode_position line;
    size_t skipped; /* bytes of that line, where it is several that were run together */
};

/* A place to return to. */
struct lines_mark {
    struct lines_position oldest;
    size_t oldest_index;
    size_t current;
};

/* NULL without memory. */
struct lines *lines_create(struct slice bytes);
void lines_destroy(struct lines *lines);

/* Learns the prefixes of loggers from samples of the text, and from then on leaves them out. Call it first. */
void lines_learn_prefixes(struct lines *lines, prefix_veto_fn is_format, const void *user);

/* The current line (0), a later or an earlier one; NULL beyond the window or the input. */
const struct line *lines_at(struct lines *lines, int distance);

void lines_advance(struct lines *lines);

/* Passes the first `length` bytes of the current line, which must be longer, as if they were a line. */
void lines_cut(struct lines *lines, size_t length);

/* How many lines have been passed. */
size_t lines_passed(const struct lines *lines);

/* Lines that repeat byte for byte are left out once some turns of them gave nothing to keep; later lines keep their
 * numbers. So a reader holds what it may keep, and settles when it knows. */
void lines_hold(struct lines *lines);
void lines_settle(struct lines *lines, bool is_kept);

struct lines_mark lines_mark(struct lines *lines);
void lines_return(struct lines *lines, struct lines_mark mark);

/* A part of the text between two states of the window. It runs from the oldest line of one to that of the other. */
struct lines_stretch {
    size_t start; /* offsets */
    size_t end;
    uint32_t numbers; /* lines of the original */
    size_t count;     /* and of ours */
};

/* Another window on the same text, with its prefixes. It starts on the first line that begins after `offset`, and
 * numbers from there. NULL without memory. */
struct lines *lines_branch(const struct lines *lines, size_t offset);

/* Whether the stretch that starts there only repeats its own first lines. */
bool lines_loop_at(const struct lines *lines, size_t offset);

/* Lets it decode only so many more bytes. Then the text seems to end. */
void lines_limit(struct lines *lines, size_t bytes);

/* Whether a window from the text's start may see other lines: a limit was met, or a code page had to be chosen. */
bool lines_may_differ(const struct lines *lines);

/* Passes a stretch unread. The window must be full, and start where it does. */
void lines_pass(struct lines *lines, struct lines_stretch stretch);

#endif
