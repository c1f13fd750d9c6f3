#include "read/text/dialect.h"

#include "base/path.h"
#include "base/utf.h"

enum {
    MOST_FRAMES = 2048,
    MOST_THREADS = 2048,
    LONGEST_PATH = 1024,
};

const struct line *text_line(struct text *text, int distance) {
    return lines_at(text->lines, distance);
}

const char *text_at(struct text *text, int distance) {
    const struct line *line = text_line(text, distance);
    return line ? line->text : NULL;
}

uint32_t text_number(struct text *text, int distance) {
    const struct line *line = text_line(text, distance);
    return line ? line->number : 0;
}

const char *text_passage(struct text *text, int distance, int count) {
    size_t length = 0;
    for (int i = distance; i < distance + count; i++) {
        struct span line = span_of(text_at(text, i));
        if (!line.length || length + 2 >= sizeof text->passage)
            continue;
        if (length)
            text->passage[length++] = ' ';
        if (line.length >= sizeof text->passage - length) {
            line.length = sizeof text->passage - length - 1;
            line.length = utf8_boundary(line.start, line.length);
            count = 0;
        }
        memcpy(text->passage + length, line.start, line.length);
        length += line.length;
    }
    text->passage[length] = '\0';
    return text->passage;
}

void text_advance(struct text *text, int count) {
    while (count-- > 0)
        lines_advance(text->lines);
}

struct incident *text_begin(struct text *text, enum observation_role role, enum incident_kind kind) {
    text->observation = (struct observation){.role = role, .incident = {.kind = kind, .os = OS_WINDOWS}};
    text->items = 0;
    text->is_dropping = false;
    module_table_clear(&text->modules);
    return &text->observation.incident;
}

static bool take_room(struct text *text, size_t count, size_t most) {
    if (count < most && text->items < text->items_left) {
        text->items++;
        lines_hold(text->lines);
        return true;
    }
    if (!text->noted_limit)
        evidence_note(text->evidence, "text-too-long",
                      "The text lists more frames, threads or modules than are kept; the first left out is on line %u.",
                      (unsigned)text_number(text, 0));
    text->noted_limit = true;
    return false;
}

bool text_has_room(struct text *text) {
    return take_room(text, 0, 1);
}

struct module *text_module(struct text *text, struct span name, uint32_t line) {
    if (!name.length || name.length >= LONGEST_PATH)
        return NULL;
    char path[LONGEST_PATH];
    memcpy(path, name.start, name.length);
    path[name.length] = '\0';
    const char *file = path_name(path);
    if (!*file)
        return NULL;
    struct incident *incident = &text->observation.incident;
    struct module *module = module_table_find(&text->modules, file);
    if (!module) {
        bool has_room = take_room(text, text->modules.count, MODULE_TABLE_MOST);
        module = has_room ? incident_add_module(text->arena, incident, path) : NULL;
        if (module) {
            module->line = line;
            module_table_add(&text->modules, module);
        }
    } else if (!module->path && (file != path || strlen(file) > strlen(module->name))) {
        const char *fuller = arena_copy(text->arena, path);
        module->name = path_name(fuller);
        module->path = file != path ? fuller : NULL;
    }
    return module;
}

void text_set_process(struct text *text, struct span name_or_path, uint32_t line) {
    struct module *module = text_module(text, name_or_path, line);
    if (module) {
        module->is_main = true;
        text->observation.incident.process = module->name;
    }
}

void text_set_exception(struct text *text, uint64_t code, uint32_t line) {
    struct incident *incident = &text->observation.incident;
    incident->kind = INCIDENT_CRASH;
    incident->has_exception = true;
    incident->code = incident->exception.code = optional_of(code & UINT32_MAX);
    incident->exception.line = line;
}

void text_add_frame(struct text *text, struct stack *stack, struct frame frame) {
    frame.trust = TRUST_TEXT;
    text->is_dropping = !take_room(text, stack->frames.count, MOST_FRAMES);
    if (text->is_dropping) {
        stack->cut_short = true;
        return;
    }
    text->items += (span_of(frame.function).length + span_of(frame.file).length) / sizeof frame;
    ARRAY_APPEND(text->arena, &stack->frames, frame);
}

struct thread *text_add_thread(struct text *text, struct optional id, uint32_t line) {
    struct incident *incident = &text->observation.incident;
    if (!take_room(text, incident->threads.count, MOST_THREADS))
        return NULL;
    text->is_dropping = false;
    struct thread *thread = ARRAY_PUSH(text->arena, &incident->threads);
    if (thread) {
        thread->id = id;
        thread->line = line;
    }
    return thread;
}
