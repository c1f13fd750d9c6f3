/* Known modules and known issues: those compiled in from data/knowledge, and a team's own. */
#ifndef KNOWLEDGE_KNOWLEDGE_H
#define KNOWLEDGE_KNOWLEDGE_H

#include "model/finding.h"
#include "model/incident.h"

/* A team's entries, which go before the built-in ones. NULL stands for none. Immutable once loaded. */
struct knowledge;

/* NULL without memory. */
struct knowledge *knowledge_create(void);
void knowledge_destroy(struct knowledge *knowledge);

/* Adds a knowledge file. Returns NULL, or one line in `arena` that says "NAME:LINE: what is wrong"; then nothing was
 * added. */
const char *knowledge_load(struct knowledge *knowledge, struct arena *arena, const char *name, struct slice yaml);

/* Traits that rules need, beyond a category. */
enum {
    TRAIT_PROXY_TARGET = 1,        /* a system DLL whose name wrappers and mod loaders borrow */
    TRAIT_CPP_LIBRARY = 2,         /* the redistributable C++ standard library, which must be as new as its users */
    TRAIT_DEBUG_RUNTIME = 4,       /* comes only with the compiler */
    TRAIT_SOCKETS = 8,             /* part of Winsock */
    TRAIT_HEAP = 16,               /* holds a heap manager */
    TRAIT_KERNEL = 32,             /* the kernel itself, or its hardware layer */
    TRAIT_GRAPHICS_API = 64,       /* the system's layer above graphics drivers */
    TRAIT_RUNS_SCRIPTS = 128,      /* a launcher or interpreter: the program that the user means is another */
    TRAIT_CRASH_REPORTER = 256,    /* catches and reports others' failures */
    TRAIT_EXCEPTION_RAISER = 512,  /* raises software exceptions on its callers' behalf */
    TRAIT_JIT = 1024,              /* generates code, which then runs outside any module */
    TRAIT_CALLS_ADD_ONS = 2048,    /* loads others' shell extensions or input methods into any program */
    TRAIT_LAUNCHED = 8192,         /* an engine whose programs' .exe is only its launcher */
    TRAIT_WOW64 = 16384,           /* runs 32-bit code for a 64-bit system */
    TRAIT_CHECK_REPORTER = 32768,  /* holds an engine's assertions, which fail for their callers */
    TRAIT_SYSTEM_CALLS = 65536,    /* holds the stubs in which every wait ends */
    TRAIT_UNCHECKED = 131072,      /* no source was found for its vendor and product */
    TRAIT_DOTNET = 262144,         /* its frames and exceptions are read as data/runtimes describes */
    TRAIT_PYTHON = 524288,         /* the same */
    TRAIT_FOREIGN_CALLS = 1048576, /* calls whatever native function a script names, with the script's arguments */
    TRAIT_COMMON_NAME = 4096,      /* any program might have the name, so it counts only with its extension */
};

/* Text is NULL where not known, and lives as long as the knowledge. */
struct known_module {
    enum category category;
    const char *vendor;
    const char *product;
    const char *advice; /* how to turn off, update or install this product */
    unsigned traits;
    bool by_path; /* only its folder was recognised, not its name */
};

/* By the module's name, in any spelling that module_key accepts; failing that, by its path. */
bool knowledge_module(const struct knowledge *knowledge, const struct module *module, struct known_module *known);

/* By the built-in entries alone, for readers. Takes NULL. */
bool knowledge_has_trait(const struct module *module, unsigned trait);

/* Ignores a parameter list, x86 decoration and leading underscores. 0 for NULL. */
role_set knowledge_function_roles(const char *function);

/* The roles of a frame's function, or none if its name is too doubtful; and the same for all of a stack. */
role_set knowledge_frame_roles(const struct frame *frame);
void knowledge_give_roles(struct stack *stack);

struct known_issue {
    const char *id;
    const char *summary; /* NULL in a cure, which is only the likeliest thing to try */
    const char *fix;
    const char *source;     /* a public page, or NULL in a team's entry */
    bool version_unchecked; /* the entry names versions, and the evidence gives none */
};

/* Fills up to `most` issues, or else cures, that the incident matches with this verdict, and returns how many. */
size_t knowledge_issues(const struct knowledge *knowledge, const struct incident *incident,
                        const struct verdict *verdict, bool wants_cures, struct known_issue *issues, size_t most);

/* Whether it failed in "python", "dotnet", "java", "node", a "game", a "plug-in-host", a Windows "host", a "service" or
 * a "ci" job. */
bool knowledge_in_setting(const struct incident *incident, const char *setting);

#endif
