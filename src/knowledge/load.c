/* Reads a team's knowledge file into a base. docs/team/knowledge.md describes the format. */
#include "base/ascii.h"
#include "base/buffer.h"
#include "base/calendar.h"
#include "knowledge/base.h"
#include "knowledge/yaml_reader.h"

#include <stdlib.h>

enum {
    LARGEST_FILE = 16 << 20,
    MOST_DIALECTS = 100,
};

/* Until the text is complete, a label keeps its key as a pointer, to be sorted by. */
struct draft_label {
    const char *key;
    struct label label;
};
typedef ARRAY(struct draft_label) draft_labels;

struct loader {
    struct yaml_reader yaml;
    struct arena *arena; /* the knowledge's */
    struct buffer text;
    draft_labels names;
    draft_labels patterns;
    draft_labels paths;
    ARRAY(struct knowledge_product) products;
    ARRAY(struct knowledge_issue) issues;
    ARRAY(struct knowledge_dialect) dialects;
};

static uint32_t add_text(struct loader *loader, const char *text) {
    uint32_t offset = (uint32_t)loader->text.size;
    if (text)
        buffer_append(&loader->text, text, strlen(text) + 1);
    return text ? offset : 0;
}

static uint32_t read_text(struct loader *loader, const struct yaml_reader_mapping *mapping) {
    return add_text(loader, yaml_reader_text(&loader->yaml, mapping->keys[mapping->key]));
}

/* For the product that is being read. */
static void add_label(struct loader *loader, draft_labels *labels, const char *key, const char *extension) {
    struct draft_label draft = {arena_copy(loader->yaml.arena, key), {.value = (uint32_t)loader->products.count}};
    draft.label.key = add_text(loader, key);
    draft.label.extension = add_text(loader, extension);
    ARRAY_APPEND(loader->yaml.arena, labels, draft);
}

static const char *read_module_name(struct yaml_reader *yaml, const char *key) {
    const char *name = yaml_reader_text(yaml, key);
    if (name && strpbrk(name, "/\\"))
        yaml_reader_fail(yaml, yaml->line, "%s takes file names, without a folder", key);
    return name;
}

static void read_name(struct loader *loader) {
    const char *name = read_module_name(&loader->yaml, "names");
    if (!name)
        return;
    struct split_name split;
    name_split(name, &split);
    add_label(loader, pattern_has_wildcard(split.key) ? &loader->patterns : &loader->names, split.key, split.extension);
}

static void read_path(struct loader *loader) {
    const char *path = yaml_reader_text(&loader->yaml, "paths");
    size_t length = path ? strlen(path) : 0;
    char *folder = length ? arena_alloc(loader->yaml.arena, length + sizeof "/") : NULL;
    if (!folder)
        return;
    name_fold_path(path, length, folder);
    if (folder[length - 1] != '/' && folder[length - 1] != '*')
        folder[length] = '/';
    add_label(loader, &loader->paths, folder, NULL);
}

static void read_each(struct loader *loader, void (*read_item)(struct loader *)) {
    for (struct yaml_reader_sequence items = {0}; yaml_reader_next_item(&loader->yaml, &items);)
        read_item(loader);
}

static enum category read_category(struct yaml_reader *yaml) {
    const char *names[CATEGORY_COUNT];
    for (int category = 0; category < CATEGORY_COUNT; category++)
        names[category] = category_name((enum category)category);
    size_t index = 0;
    return yaml_reader_word(yaml, "category", names, CATEGORY_COUNT, &index) ? (enum category)index : CATEGORY_UNKNOWN;
}

static unsigned read_traits(struct yaml_reader *yaml) {
    /* In the order of their bits. */
    static const char *const names[] = {
        "proxy-target", "cpp-library",  "debug-runtime",  "sockets",          "heap",         "kernel",
        "graphics-api", "runs-scripts", "crash-reporter", "exception-raiser", "jit",          "calls-add-ons",
        "common-name",  "launched",     "wow64",          "check-reporter",   "system-calls", "unchecked",
        "dotnet",       "python",       "foreign-calls"};
    unsigned traits = 0;
    size_t bit = 0;
    for (struct yaml_reader_sequence items = {0}; yaml_reader_next_item(yaml, &items);)
        if (yaml_reader_word(yaml, "trait", names, COUNT_OF(names), &bit))
            traits |= 1U << bit;
    return traits;
}

static void read_product(struct loader *loader) {
    enum {
        NAMES,
        PATHS,
        CATEGORY,
        TRAITS,
        VENDOR,
        PRODUCT,
        ADVICE
    };
    static const char *const keys[] = {"names", "paths", "category", "traits", "vendor", "product", "advice"};
    struct yaml_reader *yaml = &loader->yaml;
    struct knowledge_product product = {0};
    uint32_t *texts[] = {&product.vendor, &product.product, &product.advice};
    struct yaml_reader_mapping mapping = {.keys = keys, .key_count = COUNT_OF(keys)};
    while (yaml_reader_next_key(yaml, &mapping)) {
        if (mapping.key == NAMES || mapping.key == PATHS)
            read_each(loader, mapping.key == NAMES ? read_name : read_path);
        else if (mapping.key == CATEGORY)
            product.category = read_category(yaml);
        else if (mapping.key == TRAITS)
            product.traits = read_traits(yaml);
        else
            *texts[mapping.key - VENDOR] = read_text(loader, &mapping);
    }
    yaml_reader_require(yaml, &mapping, CATEGORY);
    if (!(mapping.seen & (1U << NAMES | 1U << PATHS)))
        yaml_reader_fail(yaml, mapping.line, "a module needs names or paths");
    ARRAY_APPEND(loader->arena, &loader->products, product);
}

/* The first `module_keys` of the mapping's keys take names of modules. */
static uint32_t read_run(struct loader *loader, const struct yaml_reader_mapping *mapping, size_t module_keys) {
    struct yaml_reader *yaml = &loader->yaml;
    const char *key = mapping->keys[mapping->key];
    uint32_t offset = (uint32_t)loader->text.size;
    for (struct yaml_reader_sequence items = {0}; yaml_reader_next_item(yaml, &items);) {
        const char *text = mapping->key < module_keys ? read_module_name(yaml, key) : yaml_reader_text(yaml, key);
        if (text && strcmp(key, "codes") == 0 && !knowledge_parse_code(text).known)
            yaml_reader_fail(yaml, yaml->line, "\"%s\" is not a code; write one as 0xc0000005 or 1058", text);
        add_text(loader, text);
    }
    if (offset == loader->text.size)
        yaml_reader_fail(yaml, yaml->line, "%s is empty", key);
    add_text(loader, "");
    return offset;
}

static uint64_t read_version(struct yaml_reader *yaml, const char *key) {
    const char *text = yaml_reader_text(yaml, key);
    if (!text)
        return 0;
    uint64_t version = version_parse(text).value;
    if (!version || text[strspn(text, "0123456789.")] || strstr(text, "..") || ascii_matches(text, "*.*.*.*.*"))
        yaml_reader_fail(yaml, yaml->line, "\"%s\" is not a version; write up to four numbers, as 14.40.0.0", text);
    return version;
}

static uint64_t read_date(struct yaml_reader *yaml, const char *key) {
    const char *text = yaml_reader_text(yaml, key);
    if (!text)
        return 0;
    bool has_shape = ascii_matches_exactly(text, "#-#-#") && ascii_matches_exactly(text, "?\?\?\?-?\?-?\?");
    unsigned long year = has_shape ? strtoul(text, NULL, 10) : 0;
    unsigned long month = has_shape ? strtoul(text + strlen("YYYY-"), NULL, 10) : 0;
    unsigned long day = has_shape ? strtoul(text + strlen("YYYY-MM-"), NULL, 10) : 0;
    if (year <= 1970 || month < 1 || month > 12 || day < 1 || day > calendar_days_in_month(year, (unsigned)month - 1)) {
        yaml_reader_fail(yaml, yaml->line, "\"%s\" is not a date after 1970; write one as 2024-03-09", text);
        return 0;
    }
    return calendar_from_parts(year, month, day, 0, 0, 0).value;
}

static void read_entry(struct loader *loader, bool is_cure) {
    enum {
        VERSION_FROM = CONDITION_COUNT,
        VERSION_BELOW,
        BUILT_BEFORE,
        ID,
        SUMMARY,
        FIX,
        SOURCE
    };
    static const char *const keys[] = {"culprit",      "faulting", "stack",   "process",      "loaded",
                                       "loading",      "frames",   "codes",   "message",      "cause",
                                       "kind",         "blamed",   "setting", "version_from", "version_below",
                                       "built_before", "id",       "summary", "fix",          "source"};
    struct yaml_reader *yaml = &loader->yaml;
    struct knowledge_issue issue = {0};
    uint64_t *versions[] = {&issue.version_from, &issue.version_below};
    uint32_t *texts[] = {&issue.id, &issue.summary, &issue.fix, &issue.source};
    struct yaml_reader_mapping mapping = {.keys = keys, .key_count = COUNT_OF(keys)};
    while (yaml_reader_next_key(yaml, &mapping)) {
        if (mapping.key < CONDITION_COUNT)
            issue.conditions[mapping.key] = read_run(loader, &mapping, CONDITION_FRAMES);
        else if (mapping.key < BUILT_BEFORE)
            *versions[mapping.key - VERSION_FROM] = read_version(yaml, keys[mapping.key]);
        else if (mapping.key == BUILT_BEFORE)
            issue.built_before = read_date(yaml, keys[mapping.key]);
        else
            *texts[mapping.key - ID] = read_text(loader, &mapping);
    }
    for (size_t key = ID; key <= FIX; key++)
        if (key != SUMMARY || !is_cure)
            yaml_reader_require(yaml, &mapping, key);
    issue.summary = is_cure ? 0 : issue.summary;

    const uint32_t *asks = issue.conditions;
    bool has_subject = asks[CONDITION_CULPRIT] || asks[CONDITION_FAULTING] || asks[CONDITION_STACK];
    if (!has_subject && !asks[CONDITION_FRAMES] && !asks[CONDITION_CODES] && !asks[CONDITION_LOADING] &&
        !asks[CONDITION_MESSAGE] && !is_cure)
        yaml_reader_fail(yaml, mapping.line,
                         "an issue needs culprit, faulting, stack, frames, codes, loading or message to match on");
    if (!has_subject && (issue.version_from || issue.version_below || issue.built_before))
        yaml_reader_fail(yaml, mapping.line, "a version or date needs culprit, faulting or stack to say whose it is");
    if (issue.version_below && issue.version_from >= issue.version_below)
        yaml_reader_fail(yaml, mapping.line, "version_from must be lower than version_below");
    ARRAY_APPEND(loader->arena, &loader->issues, issue);
}

static void read_issue(struct loader *loader) {
    read_entry(loader, false);
}

static void read_cure(struct loader *loader) {
    read_entry(loader, true);
}

static void read_dialect(struct loader *loader) {
    struct knowledge_dialect dialect = {0};
    struct yaml_reader_mapping mapping = {.keys = dialect_key_names, .key_count = DIALECT_KEY_COUNT};
    while (yaml_reader_next_key(&loader->yaml, &mapping))
        dialect.keys[mapping.key] = read_run(loader, &mapping, 0);
    struct dialect_description description;
    for (size_t key = 0; key < DIALECT_KEY_COUNT; key++)
        description.keys[key] = dialect.keys[key] ? loader->text.data + dialect.keys[key] : NULL;
    const char *fault =
        loader->yaml.error || loader->text.failed ? NULL : dialect_fault(loader->yaml.arena, &description);
    if (fault || loader->dialects.count == MOST_DIALECTS)
        yaml_reader_fail(&loader->yaml, mapping.line, "%s", fault ? fault : "a file may have 100 dialects");
    ARRAY_APPEND(loader->arena, &loader->dialects, dialect);
}

static void read_file(struct loader *loader) {
    enum {
        VERSION
    };
    static const char *const keys[] = {"version", "modules", "issues", "cures", "dialects"};
    static void (*const readers[])(struct loader *) = {NULL, read_product, read_issue, read_cure, read_dialect};
    struct yaml_reader *yaml = &loader->yaml;
    struct yaml_reader_mapping mapping = {.keys = keys, .key_count = COUNT_OF(keys)};
    while (yaml_reader_next_key(yaml, &mapping)) {
        if (mapping.key != VERSION) {
            read_each(loader, readers[mapping.key]);
            continue;
        }
        const char *version = yaml_reader_text(yaml, "version");
        if (version && strcmp(version, "1") != 0)
            yaml_reader_fail(yaml, yaml->line, "version %s is not known to this release, which reads version 1",
                             version);
    }
    if (!(mapping.seen & 1U << VERSION))
        yaml_reader_fail(yaml, mapping.line, "the file must start with \"version: 1\"");
}

/* Of two equal keys, the earlier entry's comes first. */
static int compare_labels(const void *left_item, const void *right_item) {
    const struct draft_label *left = left_item;
    const struct draft_label *right = right_item;
    int order = strcmp(left->key, right->key);
    return order ? order : (left->label.key > right->label.key) - (left->label.key < right->label.key);
}

static struct labels finish_labels(struct arena *arena, draft_labels *drafts) {
    struct label *labels = drafts->count ? arena_alloc_array(arena, drafts->count, sizeof *labels) : NULL;
    if (!labels)
        return (struct labels){0};
    qsort(drafts->items, drafts->count, sizeof drafts->items[0], compare_labels);
    for (size_t i = 0; i < drafts->count; i++)
        labels[i] = drafts->items[i].label;
    return (struct labels){labels, drafts->count};
}

static bool add_base(struct knowledge *knowledge, struct loader *loader) {
    struct arena *arena = &knowledge->arena;
    char *text = loader->text.failed ? NULL : arena_alloc(arena, loader->text.size);
    struct knowledge_base base = {
        .modules = {text, finish_labels(arena, &loader->names), finish_labels(arena, &loader->patterns)},
        .paths = finish_labels(arena, &loader->paths),
        .products = loader->products.items,
        .issues = loader->issues.items,
        .issue_count = loader->issues.count,
        .dialects = loader->dialects.items,
        .dialect_count = loader->dialects.count,
    };
    if (!text || arena->failed)
        return false;
    memcpy(text, loader->text.data, loader->text.size);
    ARRAY_APPEND(arena, &knowledge->bases, base);
    return !arena->failed;
}

const char *knowledge_load(struct knowledge *knowledge, struct arena *arena, const char *name, struct slice yaml) {
    if (yaml.size > LARGEST_FILE)
        return arena_printf(arena, "%s:1: the file is larger than %d MiB", name, LARGEST_FILE >> 20);
    struct loader loader = {.arena = &knowledge->arena};
    add_text(&loader, "");
    yaml_reader_init(&loader.yaml, arena, name, yaml);
    read_file(&loader);
    const char *error = yaml_reader_finish(&loader.yaml);
    /* Without memory, a sound file can look wrong. */
    if (loader.text.failed || knowledge->arena.failed || (!error && (arena->failed || !add_base(knowledge, &loader)))) {
        arena->failed = true;
        error = "out of memory";
    }
    buffer_deinit(&loader.text);
    return error;
}
