/* The variable that lies at an address: a global, a local of any thread, or a member of what a local points to. */
#include "enrich/waits.h"

#include "base/ascii.h"
#include "process/types.h"

#include <inttypes.h>

enum {
    DEEPEST = 12,
    FRAMES_SEARCHED = 24,
};

/* Such names are reserved for the compiler's library and the system, whose insides the program never spells. */
static bool is_reserved(const char *name) {
    return name && name[0] == '_' && (name[1] == '_' || ascii_is_upper(name[1]));
}

/* ".queue.lock" or "[2]"; "" for the whole. NULL if the offset lies deep in a library's own members. */
static const char *path_to(struct process *process, struct module *module, type_id id, uint64_t offset) {
    const char *path = "";
    for (int depth = 0; depth < DEEPEST; depth++) {
        const struct type *type = process_type(process, module, id);
        struct type_part part;
        if (!process_part_at(process, module, type, offset, &part))
            break;
        bool is_inside = part.member && is_reserved(part.member->name);
        if (!offset && part.member && (is_inside || is_reserved(type->name)))
            break;
        path = is_inside ? path : arena_join(process->arena, path, "", part.path);
        id = part.type;
        offset = part.offset;
    }
    return offset ? NULL : path;
}

static const char *name_global(struct process *process, uint64_t address) {
    struct module *module = incident_module_at(process->incident, address);
    uint64_t offset = module ? address - module->base.value : 0;
    struct variable variable;
    if (!module)
        return NULL;
    const char *path = process_global(process, module, offset, &variable)
                           ? path_to(process, module, variable.type, offset - (uint64_t)variable.location.offset)
                           : NULL;
    return path ? arena_printf(process->arena, "%s%s", variable.name, path)
                : arena_printf(process->arena, "%s+0x%" PRIx64, module->name, offset);
}

/* What a location's base and offset add up to. */
static struct optional locate(const struct frame *frame, const struct frame *caller, struct location location) {
    struct optional base = {0};
    if (location.base == LOCATION_BASE_CFA && caller && caller->registers && caller->trust != TRUST_SCAN)
        base = registers_sp(caller->registers);
    else if (location.base < LOCATION_BASE_ZERO)
        base = registers_get(frame->registers, location.base);
    if (location.alignment)
        base.value = (base.value - location.below) & ~(uint64_t)(location.alignment - 1);
    return (struct optional){base.value + (uint64_t)location.offset, base.known && location.kind != LOCATION_NONE};
}

static const char *name_by(struct process *process, struct module *module, const struct variable *variable,
                           uint64_t place, uint64_t address) {
    const struct type *type = process_type(process, module, variable->type);
    if (type->kind != TYPE_POINTER && type->kind != TYPE_REFERENCE) {
        bool holds = variable->location.kind == LOCATION_MEMORY && address - place < type->size;
        const char *path = holds ? path_to(process, module, variable->type, address - place) : NULL;
        return path ? arena_printf(process->arena, "%s%s", variable->name, path) : NULL;
    }
    if (variable->location.kind == LOCATION_MEMORY && place == address)
        return variable->name;
    struct optional target = variable->location.kind == LOCATION_REGISTER
                                 ? optional_of(place)
                                 : process_pointer(process, SPACE_SAVED, place);
    const char *path = target.known && address - target.value < process_type(process, module, type->target)->size
                           ? path_to(process, module, type->target, address - target.value)
                           : NULL;
    if (path && *path == '.' && type->kind == TYPE_POINTER)
        return arena_printf(process->arena, "%s->%s", variable->name, path + 1);
    return path ? arena_printf(process->arena, "%s%s", variable->name, path) : NULL;
}

/* With `is_local`, only a variable that is itself the object, or holds it, will do. */
static const char *name_in_stack(struct process *process, const struct stack *stack, uint64_t address, bool is_local) {
    const struct frame *frames = stack->frames.items;
    for (size_t real = 0; real < stack->frames.count && real < (size_t)4 * FRAMES_SEARCHED; real++) {
        const struct frame *frame = &frames[real];
        if (frame->is_inline || !frame->registers || frame->trust == TRUST_SCAN || !frame->module ||
            frame->module->symbols < SYMBOLS_DWARF || frame_is_managed(frame))
            continue;
        const struct frame *caller = real + 1 < stack->frames.count ? frame + 1 : NULL;
        struct variables variables =
            process_variables(process, frame->module, frame->offset.value - (frame->trust != TRUST_CONTEXT));
        for (size_t i = variables.list.count; i-- > 0;) {
            const struct variable *variable = &variables.list.items[i];
            struct optional place = locate(frame, caller, variable->location);
            if (!place.known || variable->inline_depth > real || is_reserved(variable->name) ||
                (frames[real - variable->inline_depth].roles & (ROLE_HELPER | ROLE_WAIT)) ||
                (is_local && address - place.value >= process_type(process, frame->module, variable->type)->size))
                continue;
            const char *name = name_by(process, frame->module, variable, place.value, address);
            if (name)
                return name;
        }
    }
    return NULL;
}

const char *wait_name_object(struct enrichment *enrichment, const struct stack *stack, uint64_t address) {
    const struct incident *incident = enrichment->incident;
    const char *name = name_global(enrichment->process, address);
    for (size_t i = 0; !name && i < incident->threads.count; i++) {
        const struct thread *thread = &incident->threads.items[i];
        if (address - thread->stack_start < thread->stack_size)
            name = name_in_stack(enrichment->process, &thread->stack, address, true);
    }
    return name ? name : name_in_stack(enrichment->process, stack, address, false);
}
