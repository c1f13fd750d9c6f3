/* Saved --json output, handed out one report at a time, so that its size does not matter.
 *
 * Besides our own lines it takes what jq and PowerShell make of them: indented reports, arrays of them, and UTF-16.
 * Other text between the reports is handed out too, since it may tell of a failure. */
#ifndef INPUT_SAVED_LINES_H
#define INPUT_SAVED_LINES_H

#include "os/file.h"

struct saved_lines;

/* If `path` ("-" too) is a pipe, reads as much of it as it takes to tell: saved reports give `*lines`, and anything
 * else is read to its end into `view`. False if it is no pipe. */
bool saved_lines_try_pipe(const char *path, struct saved_lines **lines, struct file_view *view, enum file_error *error);

/* Takes the view over. If it maps the file at `path`, that is read instead, so that its pages need not stay in memory.
 * `path` may be NULL. NULL without memory. */
struct saved_lines *saved_lines_open(const char *path, struct file_view view);

/* Accepts NULL. */
void saved_lines_close(struct saved_lines *lines);

struct saved_line {
    struct slice text;     /* UTF-8, in the arena or the view */
    struct file_view view; /* to be closed */
    const size_t *sizes;   /* of the lines of a run, in the arena; else NULL */
    size_t count;          /* 1, or the lines of a run */
    size_t number;         /* of its first line */
    bool is_report;        /* or else the lines up to the next one */
    enum file_error error;
};

/* False at the end. A run is many reports, each on a line; it saves copying them, and most of the waiting for a turn.
 */
bool saved_lines_next(struct saved_lines *lines, struct arena *arena, bool takes_runs, struct saved_line *line);

#endif
