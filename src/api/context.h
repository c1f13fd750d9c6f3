/* The inside of the public handles. */
#ifndef API_CONTEXT_H
#define API_CONTEXT_H

#include "base/array.h"
#include "report/json/document.h"

#include <inquest.h>
#include <stdatomic.h>

struct setting {
    const char *key;
    const char *value;
};

struct listener {
    inq_progress_fn tell; /* or NULL */
    void *user;
};

struct writer {
    inq_write_fn write;
    void *user;
};

struct inq_context {
    struct symbol_store *store;
    struct knowledge *knowledge; /* NULL until a file is given */
    struct grammar *grammar;
    bool borrows_store;     /* from the context that it was derived from */
    bool borrows_knowledge; /* and the grammar */
    atomic_bool cancelled;
    size_t jobs; /* 0 for one per processor */
    struct arena arena;
    ARRAY(struct setting) settings; /* every option that was set, in order */
    struct listener downloading;
    struct listener examining;
    struct listener grouping;
    struct listener watching;
    struct listener reading;
    struct arena errors;
    const char *error;
};

/* An option's last value, or NULL. */
const char *context_setting(const inq_context *context, const char *key);

/* Each value of a list in turn, then NULL. `*position` starts at 0. */
const char *context_settings(const inq_context *context, const char *key, size_t *position);

/* What inq_report_exit_code returns. */
enum {
    REPORT_MADE = 0,
    REPORT_NEGATIVE = 1, /* nothing matched, or a check failed */
    REPORT_WRONG_USAGE = 2,
    REPORT_BAD_INPUT = 3,
    REPORT_WE_FAILED = 4,
};

/* Whether the arguments of a command that takes words and gives one report are sound. Clears `*report`. */
bool report_can_start(const inq_context *context, const char *const *words, size_t count, inq_report **report);

/* Takes the document over, whatever the result. */
inq_status report_create(struct document *document, inq_report **report);

/* Names each place of the symbol path that cannot be searched, first among the notes of a report that has been made
 * with this `status`, if one has. Every command does this, whether or not it needed symbols. */
inq_status report_note_symbol_path(inq_context *context, inq_status status, inq_report **report);

/* For what the tree does not show, before the report is handed out. Takes NULL. */
void report_set_exit_code(inq_report *report, int exit_code);

/* The same for the members of a report of groups. The roster is taken over in any case. */
struct roster;
void report_set_roster(inq_report *report, struct roster *roster);

/* As inq_report_render, with `earlier` added to the option "part". */
inq_status report_render(const inq_report *report, size_t earlier, const char *format, const char *options,
                         struct writer writer);

/* Without what a roster holds. */
const json_t *report_tree(const inq_report *report);

#endif
