/* The frames and modules of a saved incident, which are most of what is read. */
#include "read/saved/parts.h"

#include "knowledge/knowledge.h"

enum {
    MOST_FRAMES = 4096, /* a report of ours keeps a few hundred of each stack */
};

struct module *saved_read_module_name(struct json_scan *scan) {
    const char *name = json_scan_text(scan);
    struct module *module = name ? ARENA_NEW(scan->arena, struct module) : NULL;
    if (module)
        module->name = name;
    return module;
}

static void read_frame_members(struct json_scan *scan, void *result) {
    struct frame *frame = result;
    struct slice key;
    bool managed = false;
    enum unit_kind kind = UNIT_MODULE;
    frame->trust = TRUST_TEXT;
    while (json_scan_member(scan, &key)) {
        if (JSON_KEY_IS(key, "address"))
            frame->address = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "module"))
            frame->module = saved_read_module_name(scan);
        else if (JSON_KEY_IS(key, "offset"))
            frame->offset = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "function"))
            frame->function = json_scan_text(scan);
        else if (JSON_KEY_IS(key, "function_offset"))
            frame->function_offset = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "file"))
            frame->file = json_scan_text(scan);
        else if (JSON_KEY_IS(key, "line"))
            frame->source_line = (uint32_t)json_scan_number(scan).value;
        else if (JSON_KEY_IS(key, "trust"))
            READ_ENUM(scan, frame->trust, enum trust, trust_name, TRUST_CONTEXT, TRUST_TEXT);
        else if (JSON_KEY_IS(key, "inline"))
            frame->is_inline = json_scan_flag(scan);
        else if (JSON_KEY_IS(key, "doubtful"))
            frame->doubtful = json_scan_flag(scan);
        else if (JSON_KEY_IS(key, "guessed"))
            frame->guessed = json_scan_flag(scan);
        else if (JSON_KEY_IS(key, "managed"))
            managed = json_scan_flag(scan);
        else if (JSON_KEY_IS(key, "runtime"))
            READ_ENUM(scan, frame->runtime, enum runtime, runtime_name, RUNTIME_DOTNET, RUNTIME_UNKNOWN - 1);
        else if (JSON_KEY_IS(key, "unit"))
            frame->unit = saved_read_module_name(scan);
        else if (JSON_KEY_IS(key, "unit_kind"))
            READ_ENUM(scan, kind, enum unit_kind, unit_kind_name, UNIT_MODULE, UNIT_SCRIPT);
        else
            (void)json_scan_skip(scan);
    }
    if (managed && !frame->runtime)
        frame->runtime = RUNTIME_UNKNOWN;
    if (frame->unit)
        frame->unit->kind = kind;
    frame->roles = knowledge_frame_roles(frame);
}

static void read_frame(struct json_scan *scan, struct familiar *familiar, struct frame *frame) {
    frame->trust = TRUST_TEXT;
    if (!json_scan_object(scan))
        return;
    struct optional address = JSON_SCAN_PASS(scan, "\"address\":") ? json_scan_number(scan) : (struct optional){0};
    familiar_read(familiar, scan, read_frame_members, frame, sizeof *frame);
    if (!frame->address.known)
        frame->address = address;
}

void saved_read_stack(struct json_scan *scan, struct familiar *familiar, struct stack *stack) {
    EACH_ITEM(scan) {
        struct frame *frame = stack->frames.count < MOST_FRAMES ? ARRAY_PUSH(scan->arena, &stack->frames) : NULL;
        if (frame)
            read_frame(scan, familiar, frame);
        else
            (void)json_scan_skip(scan);
    }
}

static void read_module_members(struct json_scan *scan, void *result) {
    struct module *module = result;
    struct slice key;
    while (json_scan_member(scan, &key)) {
        if (JSON_KEY_IS(key, "name"))
            module->name = json_scan_text(scan);
        else if (JSON_KEY_IS(key, "base"))
            module->base = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "size"))
            module->size = json_scan_number(scan).value;
        else if (JSON_KEY_IS(key, "version"))
            module->version = version_parse(json_scan_text(scan));
        else if (JSON_KEY_IS(key, "timestamp"))
            module->timestamp = json_scan_number(scan);
        else if (JSON_KEY_IS(key, "category"))
            READ_ENUM(scan, module->category, enum category, category_name, CATEGORY_OWN, CATEGORY_COUNT - 1);
        else if (JSON_KEY_IS(key, "main"))
            module->is_main = json_scan_flag(scan);
        else
            (void)json_scan_skip(scan);
    }
}

/* Our own reports put first what differs from one machine to the next. */
static void read_module(struct json_scan *scan, struct familiar *familiar, struct module *module) {
    const char *name = JSON_SCAN_PASS(scan, "\"name\":") ? json_scan_text(scan) : NULL;
    if (JSON_SCAN_PASS(scan, ",\"path\":"))
        (void)json_scan_raw_text(scan);
    struct optional base = JSON_SCAN_PASS(scan, ",\"base\":") ? json_scan_number(scan) : (struct optional){0};
    familiar_read(familiar, scan, read_module_members, module, sizeof *module);
    if (!module->name)
        module->name = name;
    if (!module->base.known)
        module->base = base;
}

void saved_read_modules(struct json_scan *scan, struct familiar *familiar, struct incident *incident, bool unloaded) {
    struct module *module = NULL;
    EACH_ITEM(scan) {
        module = module ? module : ARENA_NEW(scan->arena, struct module);
        if (!module)
            return;
        if (json_scan_object(scan))
            read_module(scan, familiar, module);
        if (module->name) {
            module->unloaded = unloaded;
            ARRAY_APPEND(scan->arena, &incident->modules, module);
            module = NULL;
        }
    }
}
