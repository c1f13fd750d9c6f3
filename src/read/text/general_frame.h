/* A frame of any tool, known by the shapes of its parts. */
#ifndef READ_TEXT_GENERAL_FRAME_H
#define READ_TEXT_GENERAL_FRAME_H

#include "read/text/frames.h"

enum frame_shape {
    FRAME_NONE,
    FRAME_WEAK,   /* it is one only among others: a number and an address */
    FRAME_STRONG, /* no list of modules, registers or files has such a line */
};

/* Takes NULL. `site` points into the line. */
enum frame_shape general_frame(const char *line, struct site *site);

enum frame_shape general_frame_shape(const char *line);

/* The number that the line starts with, as "#3", "[3]" or "3:". */
struct optional general_frame_number(const char *line);

/* The first module file that stands at `text` or later, with its folder. */
struct span general_module(const char *text);

/* Whether it can be a module's name or path, and is no placeholder such as <unknown>. */
bool general_is_name(struct span name);

/* Whether a thread's heading says that it is the one that failed. */
bool general_marks_failing_thread(const char *heading);

#endif
