/* What a .NET assembly says of itself, and of what it needs. Versions are those of version_make. */
#ifndef MODEL_ASSEMBLY_H
#define MODEL_ASSEMBLY_H

#include "model/module.h"

enum framework {
    FRAMEWORK_NONE,     /* unknown; of a reference, no part of a framework that its key or name gives away */
    FRAMEWORK_DESKTOP,  /* .NET Framework 1.0 to 4.8 */
    FRAMEWORK_COMPACT,  /* for Windows CE */
    FRAMEWORK_CORE,     /* .NET Core, and .NET 5 onward */
    FRAMEWORK_STANDARD, /* libraries for several of those */
    FRAMEWORK_OTHER,    /* portable profiles, Silverlight, Xamarin */
};

enum platform {
    PLATFORM_FIXED, /* the assembly's `arch` alone */
    PLATFORM_ANY,
    PLATFORM_PREFERS_32_BIT,
};

struct assembly_reference {
    const char *name;
    uint64_t version;
    const char *token; /* of its public key, in hex; NULL if there is none, or the whole key is given */
    bool is_strong;
    bool is_retargetable; /* another framework's library of that name will do */
    bool is_base_library;
    bool tells_version;   /* its version is its framework's */
    bool may_be_built_in; /* it is signed as the libraries of some framework are */
    enum framework framework;
    const char *used_type; /* the first that is taken from it, or NULL */
};

/* A DLL that is called through P/Invoke. */
struct native_library {
    const char *name; /* as the code spells it, perhaps without an extension */
    ARRAY(const char *) functions;
};

struct assembly {
    const char *name; /* NULL for a module that is only a part of an assembly, like all unknown text below */
    uint64_t version;
    bool is_program;
    const char *runtime;          /* "v4.0.30319", which .NET Core's compilers write too */
    const char *target_framework; /* ".NETFramework,Version=v4.7.2" */
    enum framework framework;
    struct optional framework_version; /* what it was built for; without `target_framework`, its base library's */
    enum platform platform;
    enum arch arch;
    bool is_il_only;
    bool is_precompiled;
    bool is_reference_only; /* it has no code, and serves compilers */
    bool damaged;
    ARRAY(struct assembly_reference) references;
    ARRAY(struct native_library) native_libraries;
};

/* Without a build number: 4.7.2 stays, and 1.0.5000.0 is 1.0. */
uint64_t framework_release(uint64_t version);

/* The release that a user means by "4.7.2", "v4.0.30319", "1.0.3316.00", "net48" or "net8.0". */
struct optional framework_parse_runtime(const char *text);

/* "desktop", for JSON. NULL for FRAMEWORK_NONE. */
const char *framework_name(enum framework framework);

/* ".NET Framework 4.7.2". */
const char *framework_text(struct arena *arena, enum framework framework, struct optional version);

/* "anycpu", "anycpu32bitpreferred" or a CPU's name, as compilers' /platform spells them. NULL if unknown. */
const char *assembly_platform_name(const struct assembly *assembly);

#endif
