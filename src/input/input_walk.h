/* Goes through the inputs that the user named, and through their folders, archives and saved reports. */
#ifndef INPUT_WALK_H
#define INPUT_WALK_H

#include "input/input.h"
#include "os/file.h"

enum {
    WALK_DEEPEST_FOLDER = 100
};

enum walk_step_kind {
    WALK_NAMED_FILE,
    WALK_FOUND_FILE,
    WALK_FOLDER_END, /* of a folder or an archive that was named */
};

/* An input, or why there is none. */
struct walk_step {
    enum walk_step_kind kind;
    const char *path;
    enum file_error error; /* where `path` could not be listed or opened */
    struct note problem;   /* the same in words, or what is wrong in an archive */
    struct input input;    /* once it is loaded */
    size_t saved_count;    /* of reports of saved --json output in the input; `path` ends in the first's line number */

    /* Private. */
    struct file_view view;
    bool is_unopened;
    bool is_packed; /* `member` of the input's bundle has yet to be unpacked */
    size_t member;
    size_t line;
    const size_t *line_sizes;
};

/* Set the first nine, and leave the rest zero. */
struct input_walk {
    const char *const *paths;
    size_t path_count;
    struct bundle *given; /* files in memory, or NULL. The walk takes it over */
    enum input_kind wanted;
    bool searches_archives;
    bool (*is_taken_whole)(struct slice bytes); /* of an archive that is an input itself; may be NULL */
    bool searches_this_pc;                      /* after the paths */
    bool finds_saved; /* saved reports count in folders and archives too, not only where they are named */
    bool joins_saved; /* a step may hold several */

    size_t depth;
    struct walk_level {
        struct arena arena;
        const char *path;
        struct file_listing listing; /* of a folder, or of this PC's places, whose names are whole paths */
        struct bundle *bundle;
        struct saved_lines *saved;
        bool hides_reports; /* only the text between the saved reports is wanted */
        bool is_this_pc;
        bool checks_programs; /* of a bundle */
        size_t next;
    } levels[WALK_DEEPEST_FOLDER];
};

void input_walk_deinit(struct input_walk *walk);

/* False at the end. A path that it makes lives in `arena`. A link to a folder is not followed, since it can
 * loop: it is a step with a problem, unless the walk comes to that folder anyway. */
bool input_walk_next(struct input_walk *walk, struct arena *arena, struct walk_step *step);

/* Opens or unpacks the input, which any thread can do while the walk goes on. */
void walk_step_load(struct walk_step *step);

/* Takes the next of its saved reports out of the step. */
struct input walk_step_take_saved(struct walk_step *step, struct arena *arena);

/* Lets go of the bytes. The kind, the path and the problem stay. Each step of a walk that searches archives needs it.
 */
void walk_step_unload(struct walk_step *step);

#endif
