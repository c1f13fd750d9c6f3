/* A program, library or driver in the failed process. Pasted text may give nothing but its name. */
#ifndef MODEL_MODULE_H
#define MODEL_MODULE_H

#include "base/array.h"
#include "base/optional.h"
#include "model/target.h"

/* What a module is for, which decides whether and how it can be blamed. docs/team/knowledge.md explains each. */
enum category {
    CATEGORY_UNKNOWN,
    CATEGORY_OWN,             /* marked as the team's own by --knowledge */
    CATEGORY_SYSTEM,          /* part of the operating system */
    CATEGORY_HOST,            /* a system program that runs others' code: explorer, svchost, rundll32 */
    CATEGORY_RUNTIME,         /* C, C++ and similar support libraries, which fail on their caller's behalf */
    CATEGORY_VERIFIER,        /* checkers that stop a program for its own mistakes */
    CATEGORY_ENGINE,          /* virtual machines and interpreters: they deliver exceptions, but own their faults */
    CATEGORY_LIBRARY,         /* an ordinary third-party library or application */
    CATEGORY_GRAPHICS_DRIVER, /* user or kernel mode */
    CATEGORY_DRIVER,          /* any other third-party kernel driver */
    CATEGORY_SECURITY,        /* this and the rest put themselves into other programs */
    CATEGORY_OVERLAY,
    CATEGORY_INPUT_METHOD,
    CATEGORY_SHELL_EXTENSION,
    CATEGORY_HOOK,
    CATEGORY_COUNT,
};

/* The best source of names that was found, worst first. */
enum symbol_source {
    SYMBOLS_NOT_NEEDED, /* on no stack, so never looked for */
    SYMBOLS_MISSING,
    SYMBOLS_MISMATCHED, /* only files of another build */
    SYMBOLS_EXPORTS,
    SYMBOLS_COFF,
    SYMBOLS_BREAKPAD,
    SYMBOLS_DWARF,
    SYMBOLS_PDB,
};

/* Four 16-bit parts, most significant first, so that versions compare as numbers. */
static inline uint64_t version_make(uint16_t major, uint16_t minor, uint16_t build, uint16_t revision) {
    return (uint64_t)major << 48 | (uint64_t)minor << 32 | (uint64_t)build << 16 | revision;
}

/* "10.0.19041.1". */
const char *version_text(struct arena *arena, uint64_t version);

/* One to four dotted numbers at the start of `text`; missing parts are zero. */
struct optional version_parse(const char *text);

/* A unit is what can be blamed. Those that are no modules have a name, and what the knowledge base adds to it. */
enum unit_kind {
    UNIT_MODULE,
    UNIT_ASSEMBLY,
    UNIT_PACKAGE, /* of Python or npm */
    UNIT_SCRIPT,
};

struct module {
    enum unit_kind kind;
    const char *name; /* the file name as the evidence gives it; debuggers drop the extension. Never NULL */
    const char *path; /* on the failed machine, so never opened; NULL if unknown, like all text below */
    struct optional base;
    uint64_t size; /* 0 if unknown */
    struct optional timestamp;
    struct optional version;
    uint32_t checksum;
    enum arch arch;
    const char *debug_file; /* the PDB's path, or the ELF or Mach-O file's */
    const char *debug_id;   /* as symbol stores spell it: upper-case GUID, then the age in hex */
    const char *code_id;    /* an ELF build id, in hex */
    bool is_main;           /* the program itself */
    bool unloaded;
    bool nameless; /* its name was lost, and `name` is a stand-in */
    uint32_t line; /* where text first names it; 0 in a binary input */

    /* Filled by enrichment, unless the input says. */
    const char *vendor;
    const char *product;
    enum category category;
    bool foreign;           /* it lies outside the program's folder */
    bool impostor;          /* it bears a system DLL's name outside the system's folders */
    unsigned traits;        /* see knowledge.h */
    struct module *package; /* the Python or npm package that brought it, and answers for it; or NULL */
    const char *advice;     /* how to turn off, update or install its product */
    enum symbol_source symbols;
    struct optional imported;       /* 1 if a loaded module imports it; 0 if all that could were read, and none does */
    struct optional linker_version; /* from the image's header, as a version */
    struct module_files *files;     /* private to symbols/ */
};

/* The names of the JSON report and of knowledge files. NULL for CATEGORY_UNKNOWN and SYMBOLS_NOT_NEEDED. */
const char *category_name(enum category category);
const char *unit_kind_name(enum unit_kind kind);
const char *symbol_source_name(enum symbol_source source);

/* Who answers for a module: its package, or itself. Takes NULL. */
static inline const struct module *module_unit(const struct module *module) {
    return module && module->package ? module->package : module;
}

/* Whether it is part of the system, a C runtime or a checker: code that fails on its caller's behalf. */
bool module_is_messenger(const struct module *module);

/* Whether it is of a kind that puts itself into other programs. */
bool module_is_intruder(const struct module *module);

bool module_contains(const struct module *module, uint64_t address);

/* Writes the spelling of a module name on which all tools agree, cut to `size`: lower case, without folder or the
 * usual extensions, with _ for - and . as debuggers write them. */
enum {
    MODULE_KEY_SIZE = 260
};
void module_key(const char *name, char *key, size_t size);

/* Whether it is one that programs, libraries and drivers have. It starts with its dot. */
bool module_is_extension(const char *extension, size_t length);

/* Whether two names have the same key but for such an extension, and none that differ: app.exe is not app.dll. Names
 * that agree have one hash. */
uint64_t module_name_hash(const char *name);
bool module_names_agree(const char *left, const char *right);

#endif
