/* What the dialects of debuggers and crash handlers share. */
#ifndef READ_TEXT_FRAMES_H
#define READ_TEXT_FRAMES_H

#include "read/text/dialect.h"

#define VERIFIER_STOP 0xC0000421U

/* Runtimes and engines give no code when the system refuses them memory, so the status that says so stands in. */
#define NO_MEMORY 0xC0000017U

/* A place as Microsoft's tools write it: "app!parse+0x1c [main.c @ 7]", "app+0x429e" or "0x7ff612340000". */
struct site {
    struct span module;
    struct span function;
    struct span file;
    struct optional offset; /* from the function, or else from the module */
    struct optional address;
    uint64_t source_line;
    bool unloaded;
};

/* False unless `text` starts with such a place. */
bool site_parse(const char *text, struct site *site);

struct frame site_frame(struct text *text, const struct site *site, uint32_t line);

/* The function's name at the start of `text`, without its parameters. */
struct span function_name(const char *text);

/* Makes `frame` the observation's fault, and the only frame of its stack until a fuller one comes. */
void set_fault_frame(struct text *text, struct frame frame);

/* Sets the fault's access and target from "reading address 0x10" and its kin, in several languages. */
void set_fault_access(struct fault *fault, const char *words);

/* Makes the incident a bugcheck. An exception's code, if it had one, is not the bugcheck's. */
void set_bugcheck(struct incident *incident, struct optional code, uint32_t line);

/* Makes a snapshot a crash or a bugcheck if its stack shows that. */
void set_kind_from_stack(struct incident *incident);

/* Whether the words name the function with which every thread's stack ends, rather than its helper, its filter or a
 * hook. */
bool names_last_frame(struct span words);

/* Whether the line stands for frames that whoever pasted the stack left out: "...", "[snip]". */
bool is_elision(const char *line);

/* Takes the current line, with the lines that wrapping broke off it, and returns them joined. */
const char *take_unwrapped(struct text *text, bool (*starts_item)(const char *line));

/* The distance of the nearest of the `count` earlier lines that holds `part`, or 0. */
int find_behind(struct text *text, int count, const char *part);

/* The heap and the verifier announce a failure, and then stop at a breakpoint. Returns the code of what was announced
 * before the current line, or else `breakpoint`. */
uint64_t announced_code(struct text *text, uint64_t breakpoint);

#endif
