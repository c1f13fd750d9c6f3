#include "read/text/screen.h"

#include "read/text/surroundings.h"

#include <stdatomic.h>

enum {
    FEWEST_STRETCHES = 4,
    BYTES_AHEAD = 64 * 1024, /* or a dialect would read an endless stack anew for each stretch */
};

struct screening {
    const struct evidence *evidence;
    const struct lines *lines;
    struct screen screen;
    atomic_size_t next;
    atomic_bool failed;
};

/* Whether the reading that counts would do no more than go on to the next line. */
static bool says_nothing(struct text *text) {
    const struct grammar *grammar = text->evidence->grammar;
    size_t start = lines_passed(text->lines);
    struct triggered triggered;
    struct unread unread = {0};
    triggers_find(&grammar->triggers, text_at(text, 0), text->lines, &triggered);
    for (size_t i = 0; i < triggered.count; i++) {
        text->dialect = grammar->dialects.items[triggered.dialects[i]];
        if (!(text->dialect->traits & DIALECT_IS_LAST_RESORT) &&
            (text->dialect->read(text) || lines_passed(text->lines) != start))
            return false;
    }
    if (triggered.count)
        unread_consider(&unread, text);
    return !unread.count && !text->evidence->notes.count;
}

/* A line counts once the window is full, as dialects look back. So the last ones lie in the next stretch. */
static struct lines_stretch find_quiet(struct text *text, size_t end) {
    struct lines *lines = text->lines;
    struct decode_position first = {0};
    for (;; lines_advance(lines)) {
        lines_limit(lines, BYTES_AHEAD);
        if (!lines_at(lines, 0) || lines_may_differ(lines))
            return (struct lines_stretch){0};
        struct lines_mark mark = lines_mark(lines);
        struct decode_position oldest = mark.oldest.line;
        if (mark.current <= LINES_BEHIND)
            first = oldest;
        else if (oldest.offset > end && !mark.oldest.skipped)
            return (struct lines_stretch){first.offset, oldest.offset, oldest.line - first.line, mark.oldest_index};
        if (mark.current >= LINES_BEHIND && !says_nothing(text))
            return (struct lines_stretch){0};
    }
}

static void work(void *shared) {
    struct screening *screening = shared;
    for (size_t i = 0; (i = screening->next++) < screening->screen.count;) {
        if (lines_loop_at(screening->lines, i * DECODE_STRETCH))
            continue; /* the reading that counts has a quicker way past it */
        struct evidence evidence = {.grammar = screening->evidence->grammar};
        struct text *text = ARENA_NEW(&evidence.arena, struct text);
        struct lines *lines = lines_branch(screening->lines, i * DECODE_STRETCH);
        if (text && lines) {
            *text =
                (struct text){.arena = &evidence.arena, .evidence = &evidence, .lines = lines, .items_left = SIZE_MAX};
            screening->screen.quiet[i] = find_quiet(text, (i + 1) * DECODE_STRETCH);
        }
        if (!lines || evidence.arena.failed)
            screening->failed = true;
        lines_destroy(lines);
        evidence_deinit(&evidence);
    }
}

struct screen screen_text(struct arena *arena, const struct evidence *evidence, const struct lines *lines,
                          size_t size) {
    size_t count = size / DECODE_STRETCH;
    size_t jobs = count < FEWEST_STRETCHES ? 1 : thread_job_count(evidence->jobs);
    if (jobs == 1)
        return (struct screen){0};
    struct lines_stretch *quiet = arena_alloc_array(arena, count, sizeof *quiet);
    struct screening screening = {evidence, lines, {quiet, quiet ? count : 0, 0}, 1, false};
    thread_run_workers(jobs < count ? jobs : count, work, &screening);
    arena->failed |= screening.failed;
    return screening.screen;
}

void screen_pass_quiet(struct screen *screen, struct lines *lines) {
    for (; screen->next < screen->count; screen->next++) {
        struct lines_stretch stretch = screen->quiet[screen->next];
        struct lines_mark mark = lines_mark(lines);
        if (mark.oldest.line.offset < stretch.start)
            return;
        if (stretch.count && mark.oldest.line.offset == stretch.start && !mark.oldest.skipped &&
            mark.current - mark.oldest_index == LINES_BEHIND)
            lines_pass(lines, stretch);
    }
}
