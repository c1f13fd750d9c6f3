#include "process/types.h"

#include "process/provider.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST = 12,
};

/* With the file's lock, which `leave` gives back. NULL if no provider knows types. */
static const struct provider *enter(struct process *process, struct module *module, struct debug_info *info) {
    *info = provider_subject(process, module);
    for (const struct provider *const *row = providers; *row; row++) {
        if ((*row)->type && provider_open(*row, info)) {
            monitor_enter(info->file->item.lock);
            return *row;
        }
    }
    return NULL;
}

static bool leave(const struct debug_info *info, bool result) {
    monitor_leave(info->file->item.lock);
    return result;
}

struct variables process_variables(struct process *process, struct module *module, uint64_t offset) {
    struct debug_info info;
    struct variables variables = {0};
    const struct provider *provider = enter(process, module, &info);
    if (provider)
        (void)leave(&info, provider->variables(&info, offset, &variables));
    return variables;
}

bool process_global(struct process *process, struct module *module, uint64_t offset, struct variable *variable) {
    struct debug_info info;
    const struct provider *provider = enter(process, module, &info);
    return provider && leave(&info, provider->global(&info, offset, variable)) &&
           (offset == (uint64_t)variable->location.offset ||
            offset - (uint64_t)variable->location.offset < process_type(process, module, variable->type)->size);
}

bool process_checksum(struct process *process, struct module *module, uint64_t offset, const char *file,
                      struct checksum *checksum) {
    struct debug_info info;
    const struct provider *provider = enter(process, module, &info);
    return provider && leave(&info, provider->checksum(&info, offset, file, checksum));
}

/* As the file has it. NULL without types or memory. */
static struct type *stated_type(struct process *process, struct module *module, type_id id) {
    struct debug_info info = provider_subject(process, module);
    struct type *type = info.files ? hash_map_lookup(&info.files->types, hash_word(0, id), NULL, NULL) : NULL;
    const struct provider *provider = type || !id ? NULL : enter(process, module, &info);
    if (!provider)
        return type;
    type = ARENA_NEW(process->arena, struct type);
    (void)leave(&info, type && provider->type(&info, id, type));
    return hash_map_insert(&info.files->types, process->arena, hash_word(0, id), type) ? type : NULL;
}

static struct type *plain_type(struct process *process, struct module *module, type_id id) {
    struct type *type = stated_type(process, module, id);
    for (int i = 0; type && type->kind == TYPE_ALIAS && i < DEEPEST; i++)
        type = stated_type(process, module, type->target);
    return type;
}

const struct type *process_type(struct process *process, struct module *module, type_id id) {
    static const struct type unknown = {0};
    struct type *type = plain_type(process, module, id);
    if (!type || type->kind != TYPE_ARRAY || (type->size && type->count))
        return type ? type : &unknown;
    uint64_t size = 1;
    const struct type *element = plain_type(process, module, type->target);
    for (int i = 0; element && element->kind == TYPE_ARRAY && !element->size && i < DEEPEST; i++) {
        size *= element->count;
        element = plain_type(process, module, element->target);
    }
    size *= element ? element->size : 0;
    type->count = type->count || !size ? type->count : type->size / size;
    type->size = type->count * size;
    return type;
}

const char *process_type_name(struct process *process, struct module *module, type_id id) {
    const char *suffix = "";
    const struct type *type = stated_type(process, module, id);
    for (int i = 0; type && !type->name && i < DEEPEST && type->kind != TYPE_FUNCTION && type->kind != TYPE_STRUCTURE &&
                    type->kind != TYPE_ENUM;
         i++) {
        if (type->kind == TYPE_ARRAY)
            suffix = arena_printf(process->arena, "%s[%" PRIu64 "]", suffix, process_type(process, module, id)->count);
        else if (type->kind != TYPE_ALIAS)
            suffix = arena_printf(process->arena, "%c%s", type->kind == TYPE_REFERENCE ? '&' : '*', suffix);
        type = stated_type(process, module, id = type->target);
    }
    const char *name = !type                         ? "void"
                       : type->name                  ? type->name
                       : type->kind == TYPE_FUNCTION ? "function"
                                                     : "(nameless)";
    return arena_printf(process->arena, "%s%s%s", name, *suffix && *suffix != '[' ? " " : "", suffix);
}

bool process_member_named(struct process *process, struct module *module, type_id id, const char *name,
                          struct member *member) {
    struct member pending[DEEPEST * 4] = {{.type = id}};
    for (size_t next = 0, count = 1; next < count; next++) {
        const struct type *type = process_type(process, module, pending[next].type);
        for (size_t i = 0; type->kind == TYPE_STRUCTURE && i < type->members.count; i++) {
            *member = type->members.items[i];
            member->offset += pending[next].offset;
            if (member->name && strcmp(member->name, name) == 0)
                return true;
            if (count < COUNT_OF(pending))
                pending[count++] = *member;
        }
    }
    return false;
}

/* An empty base holds none. */
static bool member_holds(struct process *process, struct module *module, const struct member *member, uint64_t offset) {
    const struct type *own = member->offset <= offset ? process_type(process, module, member->type) : NULL;
    return own && offset - member->offset < own->size && (own->kind != TYPE_STRUCTURE || own->members.count);
}

bool process_part_at(struct process *process, struct module *module, const struct type *type, uint64_t offset,
                     struct type_part *part) {
    uint64_t size = type->kind == TYPE_ARRAY && offset < type->size && type->count ? type->size / type->count : 0;
    *part = (struct type_part){0};
    if (size)
        *part = (struct type_part){.path = arena_printf(process->arena, "[%" PRIu64 "]", offset / size),
                                   .type = type->target,
                                   .offset = offset % size};
    for (size_t i = 0; type->kind == TYPE_STRUCTURE && i < type->members.count && !part->has_rival; i++) {
        const struct member *member = &type->members.items[i];
        if (!member_holds(process, module, member, offset))
            continue;
        if (part->path)
            part->has_rival = true;
        else
            *part = (struct type_part){member->name ? arena_join(process->arena, "", ".", member->name) : "", member,
                                       member->type, offset - member->offset, false};
    }
    return part->path != NULL;
}

const char *process_member_path(struct process *process, struct module *module, type_id *id, uint64_t offset) {
    const char *path = "";
    for (int depth = 0; depth < DEEPEST; depth++) {
        const struct type *type = process_type(process, module, *id);
        if (type->kind != TYPE_STRUCTURE && type->kind != TYPE_ARRAY)
            return offset || !type->kind ? NULL : path;
        struct type_part part;
        if (!process_part_at(process, module, type, offset, &part) || part.has_rival)
            return NULL;
        path = arena_join(process->arena, path, "", part.path);
        *id = part.type;
        offset = part.offset;
    }
    return NULL;
}
