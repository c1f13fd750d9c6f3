#include "read/assembly.h"

#include "base/ascii.h"
#include "base/utf.h"
#include "format/pe/clr.h"

enum {
    MOST_REFERENCES = 4096,
    MOST_NATIVE_LIBRARIES = 1024,
    MOST_NATIVE_FUNCTIONS = 65536,
    LONGEST_ATTRIBUTE = 256,
    FLAG_PUBLIC_KEY = 0x1,
    FLAG_RETARGETABLE = 0x100,
    TOKEN_SIZE = 8,
    ATTRIBUTE_PROLOG_SIZE = 2,
};

/* Columns, by table. */
enum {
    TYPE_REF_SCOPE = 0,
    TYPE_REF_NAME = 1,
    TYPE_REF_NAMESPACE = 2,
    ATTRIBUTE_VALUE = 2,
    MODULE_REF_NAME = 0,
    IMPL_MAP_NAME = 2,
    IMPL_MAP_SCOPE = 3,
    ASSEMBLY_VERSION = 1,
    REFERENCE_VERSION = 0,
    REFERENCE_FLAGS = 4,
    REFERENCE_KEY = 5,
    REFERENCE_NAME = 6,
};

struct reading {
    struct arena *arena;
    struct clr_metadata metadata;
    struct assembly *assembly;
    const struct assembly_reference *home; /* where System.Object comes from */
};

/* The first that fits. Other libraries' versions say nothing of the framework's: many come as packages too. */
static const struct {
    const char *name;
    const char *token;
    enum framework framework;
    bool is_base_library;
} framework_libraries[] = {
    {"mscorlib", "b77a5c561934e089", FRAMEWORK_DESKTOP, true},
    {"mscorlib", "969db8053d3322ac", FRAMEWORK_COMPACT, true},
    {"mscorlib", "7cec85d7bea7798e", FRAMEWORK_OTHER, true},
    {"mscorlib", "*", FRAMEWORK_NONE, true},
    {"netstandard", "*", FRAMEWORK_STANDARD, true},
    {"System.Runtime", "*", FRAMEWORK_CORE, true},
    {"System.Private.CoreLib", "*", FRAMEWORK_CORE, true},
    {"System", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"System.Core", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"System.Data", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"System.Drawing", "b03f5f7f11d50a3a", FRAMEWORK_DESKTOP, false},
    {"System.Windows.Forms", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"System.Xml", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"System.Xml.Linq", "b77a5c561934e089", FRAMEWORK_DESKTOP, false},
    {"*", "969db8053d3322ac", FRAMEWORK_COMPACT, false},
};

static const char *const framework_tokens[] = {
    "b77a5c561934e089", "b03f5f7f11d50a3a", "31bf3856ad364e35", "969db8053d3322ac",
    "7cec85d7bea7798e", "cc7b13ffcd2ddd51", "adb9793829ddae60", NULL};

static const struct {
    const char *identifier;
    enum framework framework;
} target_frameworks[] = {
    {".NETFramework,", FRAMEWORK_DESKTOP},
    {".NETCoreApp,", FRAMEWORK_CORE},
    {".NETStandard,", FRAMEWORK_STANDARD},
    {"WindowsEmbeddedCompact,", FRAMEWORK_COMPACT},
    {"", FRAMEWORK_OTHER},
};

static const char *text_at(const struct reading *reading, struct clr_row row, unsigned column) {
    return utf8_copy(reading->arena, clr_string(&reading->metadata, row, column));
}

static uint64_t version_at(const struct reading *reading, struct clr_row row, unsigned column) {
    uint64_t version = 0;
    for (unsigned part = 0; part < 4; part++)
        version = version << 16 | clr_number(&reading->metadata, row, column + part);
    return version;
}

static bool is_type(const struct reading *reading, struct clr_row type, const char *name_space, const char *name) {
    return type.table == CLR_TYPE_REF && slice_spells(clr_string(&reading->metadata, type, TYPE_REF_NAME), name) &&
           slice_spells(clr_string(&reading->metadata, type, TYPE_REF_NAMESPACE), name_space);
}

static void classify(struct assembly_reference *reference) {
    for (size_t i = 0; i < COUNT_OF(framework_libraries); i++) {
        if (ascii_matches(reference->name, framework_libraries[i].name) &&
            ascii_matches(reference->token ? reference->token : "", framework_libraries[i].token)) {
            reference->framework = framework_libraries[i].framework;
            reference->is_base_library = framework_libraries[i].is_base_library;
            break;
        }
    }
    reference->may_be_built_in = reference->is_base_library || ascii_matches_any(reference->token, framework_tokens);
    if (reference->framework == FRAMEWORK_CORE)
        reference->tells_version = reference->version >= version_make(5, 0, 0, 0);
    else if (reference->framework == FRAMEWORK_DESKTOP || reference->framework == FRAMEWORK_COMPACT ||
             !reference->framework)
        reference->tells_version =
            reference->is_base_library || (reference->framework && ascii_starts_with(reference->name, "System"));
    /* Libraries for every version refer to 255.255.255.255. */
    reference->tells_version = reference->tells_version && reference->version && reference->version >> 48 < UINT8_MAX;
}

static void read_references(struct reading *reading) {
    const struct clr_metadata *metadata = &reading->metadata;
    struct clr_row row = {CLR_ASSEMBLY_REF, 1};
    for (; row.number <= metadata->tables[row.table].rows && row.number <= MOST_REFERENCES; row.number++) {
        uint32_t flags = clr_number(metadata, row, REFERENCE_FLAGS);
        struct slice key = clr_blob(metadata, row, REFERENCE_KEY);
        struct assembly_reference reference = {.name = text_at(reading, row, REFERENCE_NAME),
                                               .version = version_at(reading, row, REFERENCE_VERSION),
                                               .is_strong = key.size != 0,
                                               .is_retargetable = (flags & FLAG_RETARGETABLE) != 0};
        if (key.size == TOKEN_SIZE && !(flags & FLAG_PUBLIC_KEY))
            reference.token =
                arena_printf(reading->arena, "%02x%02x%02x%02x%02x%02x%02x%02x", key.data[0], key.data[1], key.data[2],
                             key.data[3], key.data[4], key.data[5], key.data[6], key.data[7]);
        classify(&reference);
        ARRAY_APPEND(reading->arena, &reading->assembly->references, reference);
    }
}

static void read_used_types(struct reading *reading) {
    const struct clr_metadata *metadata = &reading->metadata;
    for (struct clr_row type = {CLR_TYPE_REF, 1}; type.number <= metadata->tables[type.table].rows; type.number++) {
        struct clr_row scope = clr_link(metadata, type, TYPE_REF_SCOPE);
        if (scope.table != CLR_ASSEMBLY_REF || scope.number > reading->assembly->references.count)
            continue;
        struct assembly_reference *reference = &reading->assembly->references.items[scope.number - 1];
        if (!reading->home && is_type(reading, type, "System", "Object"))
            reading->home = reference;
        if (reference->used_type)
            continue;
        const char *name_space = text_at(reading, type, TYPE_REF_NAMESPACE);
        reference->used_type = arena_printf(reading->arena, "%s%s%s", name_space, *name_space ? "." : "",
                                            text_at(reading, type, TYPE_REF_NAME));
    }
}

static void read_attributes(struct reading *reading) {
    const struct clr_metadata *metadata = &reading->metadata;
    struct assembly *assembly = reading->assembly;
    for (struct clr_row row = {CLR_CUSTOM_ATTRIBUTE, 1}; row.number <= metadata->tables[row.table].rows; row.number++) {
        if (clr_link(metadata, row, ATTRIBUTE_PARENT).table != CLR_ASSEMBLY)
            continue;
        struct clr_row constructor = clr_link(metadata, row, ATTRIBUTE_CONSTRUCTOR);
        if (constructor.table != CLR_MEMBER_REF)
            continue;
        struct clr_row type = clr_link(metadata, constructor, MEMBER_REF_CLASS);
        if (is_type(reading, type, "System.Runtime.CompilerServices", "ReferenceAssemblyAttribute"))
            assembly->is_reference_only = true;
        struct slice value =
            clr_counted_bytes(slice_from(clr_blob(metadata, row, ATTRIBUTE_VALUE), ATTRIBUTE_PROLOG_SIZE));
        if (value.size && !assembly->target_framework &&
            is_type(reading, type, "System.Runtime.Versioning", "TargetFrameworkAttribute"))
            assembly->target_framework = utf8_copy(reading->arena, slice_part(value, 0, LONGEST_ATTRIBUTE));
    }
}

/* Windows takes "user32" and "User32.DLL" for one file. */
static bool name_one_library(const char *left, const char *right) {
    size_t length = strlen(left);
    return ascii_starts_with(right, left) && (!right[length] || ascii_equal(right + length, ".dll"));
}

/* The library's place in the list, from 1. 0 without memory. */
static size_t add_native_library(struct reading *reading, const char *name) {
    struct assembly *assembly = reading->assembly;
    for (size_t i = 0; i < assembly->native_libraries.count; i++) {
        const char *known = assembly->native_libraries.items[i].name;
        if (name_one_library(known, name) || name_one_library(name, known))
            return i + 1;
    }
    ARRAY_APPEND(reading->arena, &assembly->native_libraries, (struct native_library){.name = name});
    return reading->arena->failed ? 0 : assembly->native_libraries.count;
}

static void read_native_libraries(struct reading *reading) {
    const struct clr_metadata *metadata = &reading->metadata;
    size_t places[MOST_NATIVE_LIBRARIES + 1] = {0}; /* by ModuleRef row */
    struct clr_row row = {CLR_IMPL_MAP, 1};
    for (; row.number <= metadata->tables[row.table].rows && row.number <= MOST_NATIVE_FUNCTIONS; row.number++) {
        struct clr_row module = clr_link(metadata, row, IMPL_MAP_SCOPE);
        /* C++/CLI calls its own native code through a module without a name. */
        if (!module.number || module.number > MOST_NATIVE_LIBRARIES ||
            !clr_string(metadata, module, MODULE_REF_NAME).size)
            continue;
        size_t *place = &places[module.number];
        if (!*place)
            *place = add_native_library(reading, text_at(reading, module, MODULE_REF_NAME));
        if (*place)
            ARRAY_APPEND(reading->arena, &reading->assembly->native_libraries.items[*place - 1].functions,
                         text_at(reading, row, IMPL_MAP_NAME));
    }
}

static void find_framework(const struct reading *reading) {
    struct assembly *assembly = reading->assembly;
    if (assembly->target_framework) {
        size_t i = 0;
        while (!ascii_starts_with(assembly->target_framework, target_frameworks[i].identifier) &&
               i + 1 < COUNT_OF(target_frameworks))
            i++;
        const char *version = ascii_find(assembly->target_framework, "Version=v");
        assembly->framework = target_frameworks[i].framework;
        if (version)
            assembly->framework_version = version_parse(version + strlen("Version=v"));
        return;
    }
    const struct assembly_reference *home = reading->home;
    for (size_t i = 0; !home && i < assembly->references.count; i++)
        if (assembly->references.items[i].is_base_library)
            home = &assembly->references.items[i];
    if (!home || !home->is_base_library)
        return;
    assembly->framework = home->framework;
    /* Before .NET 5, System.Runtime was a contract that several frameworks met, with version numbers of its own. */
    if (home->framework == FRAMEWORK_CORE && home->version < version_make(5, 0, 0, 0))
        assembly->framework = FRAMEWORK_OTHER;
    else
        assembly->framework_version = optional_of(home->version);
}

static void find_platform(struct assembly *assembly, const struct pe_image *image,
                          const struct clr_metadata *metadata) {
    assembly->is_il_only = (metadata->flags & CLR_IL_ONLY) != 0;
    assembly->is_precompiled = metadata->native_header != 0;
    assembly->is_program = !(image->characteristics & PE_FILE_DLL);
    bool is_neutral = assembly->is_il_only && !image->is_64_bit && image->machine == PE_MACHINE_X86;
    if (is_neutral && !(metadata->flags & CLR_32BIT_REQUIRED))
        assembly->platform = PLATFORM_ANY;
    else if (is_neutral && (metadata->flags & CLR_32BIT_PREFERRED))
        assembly->platform = PLATFORM_PREFERS_32_BIT;
    else
        assembly->arch = arch_of_machine(image->machine);
}

struct assembly *assembly_read(struct arena *arena, const struct pe_image *image) {
    struct reading reading = {.arena = arena};
    enum clr_state state = clr_open(image, &reading.metadata);
    struct assembly *assembly = state == CLR_ABSENT ? NULL : ARENA_NEW(arena, struct assembly);
    if (!assembly)
        return NULL;
    reading.assembly = assembly;
    assembly->damaged = state == CLR_DAMAGED;
    if (reading.metadata.version.size)
        assembly->runtime = utf8_copy(arena, reading.metadata.version);
    if (reading.metadata.tables[CLR_ASSEMBLY].rows) {
        struct clr_row row = {CLR_ASSEMBLY, 1};
        assembly->name = text_at(&reading, row, ASSEMBLY_NAME);
        assembly->version = version_at(&reading, row, ASSEMBLY_VERSION);
    }
    find_platform(assembly, image, &reading.metadata);
    read_references(&reading);
    read_used_types(&reading);
    read_attributes(&reading);
    read_native_libraries(&reading);
    find_framework(&reading);
    return assembly;
}
