#include "flow/expression.h"

#include "process/values.h"

#include <inttypes.h>
#include <string.h>

enum {
    DEEPEST = 5,
    LONGEST_RUN = 16,
    MOST_ARGUMENTS = 6,
};

struct frame expression_place(struct process *process, uint64_t address) {
    struct frame frame = {.address = optional_of(address)};
    struct stack named = {0};
    incident_place_frame(process->incident, &frame);
    process_append_frame(process, &named, &frame, false);
    return named.frames.count ? named.frames.items[0] : frame;
}

/* `whole` names an object, or with `is_pointer` leads to one. */
static struct expression part_of(struct process *process, struct expression whole, bool is_pointer, uint64_t offset) {
    struct arena *arena = process->arena;
    const struct type *pointer = process_type(process, whole.module, whole.type);
    if (!whole.text || (is_pointer && pointer->kind != TYPE_POINTER && pointer->kind != TYPE_REFERENCE))
        return (struct expression){0};
    whole.type = is_pointer ? pointer->target : whole.type;
    const char *path = process_member_path(process, whole.module, &whole.type, offset);
    if (!path)
        return (struct expression){0};
    if (is_pointer && pointer->kind == TYPE_POINTER)
        whole.text = *path == '.' ? arena_printf(arena, "%s->%s", whole.text, path + 1)
                                  : arena_printf(arena, *path ? "(*%s)%s" : "*%s%s", whole.text, path);
    else
        whole.text = arena_printf(arena, "%s%s", whole.text, path);
    const char *last = strrchr(path, '.');
    whole.name = last ? arena_copy_n(arena, last + 1, strcspn(last + 1, "[")) : whole.name;
    return whole;
}

static struct expression global_at(struct process *process, uint64_t address) {
    struct module *module = incident_module_at(process->incident, address);
    struct variable variable;
    if (!module)
        return (struct expression){0};
    uint64_t offset = address - module->base.value;
    if (!process_global(process, module, offset, &variable)) {
        const char *place = arena_printf(process->arena, "%s+0x%" PRIx64, module->name, offset);
        return (struct expression){place, place, module, 0};
    }
    struct expression whole = {variable.name, variable.name, module, variable.type};
    struct expression part = part_of(process, whole, false, offset - (uint64_t)variable.location.offset);
    part.name = whole.name;
    return part.text ? part : whole;
}

static struct expression variable_in(struct activation *it, const struct operation *operation, struct place place) {
    uint64_t offset = 0;
    const struct variable *variable = trace_variable(it, operation, place, &offset);
    struct module *module = incident_module_at(it->trace->process->incident, operation->address);
    return variable
               ? part_of(it->trace->process,
                         (struct expression){variable->name, variable->name, module, variable->type}, false, offset)
               : (struct expression){0};
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST bounds it */
struct expression expression_of_memory(struct activation *it, const struct operation *operation,
                                       const struct operand *operand) {
    struct trace *trace = it->trace;
    struct expression found = {0};
    if (trace->nesting >= DEEPEST || operand->kind != OPERAND_MEMORY)
        return found;
    trace->nesting++;
    struct operand plain = *operand;
    plain.index = FLOW_NO_REGISTER;
    struct place place = trace_memory(it, operation, &plain);
    if (place.kind == PLACE_MEMORY && place.root->kind == SOURCE_CONSTANT) {
        found = global_at(trace->process, arch_address(trace->process->incident->arch, (uint64_t)place.offset));
    } else if (place.kind == PLACE_SLOT) {
        found = variable_in(it, operation, place);
    } else if (operand->base != FLOW_NO_REGISTER) {
        struct place base = {PLACE_REGISTER, operand->base, (uint8_t)it->function->word, .offset = 0};
        found = part_of(trace->process, expression_of_place(it, operation, base), true, (uint64_t)operand->number);
    }
    /* With an index, which element it is is not known. */
    const char *element = found.text && operand->index != FLOW_NO_REGISTER ? strrchr(found.text, '[') : NULL;
    if (element)
        found.text = arena_printf(trace->process->arena, "%.*s[...%s", (int)(element - found.text), found.text,
                                  strchr(element, ']') ? strchr(element, ']') : "");
    else if (operand->index != FLOW_NO_REGISTER && place.kind && place.root && place.root->kind != SOURCE_CONSTANT)
        found.text = NULL;
    trace->nesting--;
    return found;
}

struct expression expression_of_place(struct activation *it, const struct operation *operation, struct place place) {
    struct expression found = variable_in(it, operation, place);
    const struct operation *start = operation;
    for (int i = 0; !found.text && i < LONGEST_RUN && place.kind && operation->before.count == 1; i++) {
        operation = operation->before.items[0];
        bool is_push = operation->mnemonic == ZYDIS_MNEMONIC_PUSH;
        struct place to =
            place_of_operand(operation, place.kind == PLACE_SLOT ? &operation->stored : &operation->first);
        bool is_written = place.kind == PLACE_SLOT ? to.kind == PLACE_SLOT && to.slot.offset == place.slot.offset
                                                   : operation->written >> place.number & 1;
        if (operation->flow == FLOW_CALL && place.kind == PLACE_REGISTER && place.number == X86_AX)
            break;
        if (!is_written)
            continue;
        const struct operand *from = is_push ? &operation->first : &operation->second;
        if (!is_push && operation->mnemonic != ZYDIS_MNEMONIC_MOV)
            break;
        if (from->kind == OPERAND_MEMORY) {
            /* A variable's range may start only after the prolog has read it back. */
            found = expression_of_memory(it, operation, from);
            return found.text ? found : variable_in(it, start, place_of_operand(operation, from));
        }
        place = place_of_operand(operation, from);
        found = variable_in(it, operation, place);
    }
    return found;
}
/* NOLINTEND(misc-no-recursion) */

/* The callee's symbols say how many arguments it has, and of what types. Only x64 has one way to pass them. */
static const char *arguments_of(struct activation *it, const struct operation *call, struct module *module) {
    struct process *process = it->trace->process;
    struct variables variables = process_variables(process, module, call->target.value - module->base.value);
    const char *text = "";
    unsigned count = 0;
    for (size_t i = 0; i < variables.list.count; i++) {
        struct variable argument = variables.list.items[i];
        if (!argument.is_argument || argument.inline_depth)
            continue;
        const struct type *type = process_type(process, module, argument.type);
        struct place place = place_of_argument(it, call, count++);
        place.size = (uint8_t)type->size;
        /* An optimiser may pass a local function's arguments in its own way. */
        bool is_usual = argument.location.kind == LOCATION_REGISTER
                            ? place.kind == PLACE_REGISTER && argument.location.base == place.number
                            : strcmp(argument.name, "this") != 0 || it->function->word == 8;
        if (!is_usual || count > MOST_ARGUMENTS || type->size > it->function->word || type->kind == TYPE_FLOAT ||
            type->kind >= TYPE_ARRAY || !type->size)
            return "...";
        struct optional value = type->kind < TYPE_POINTER ? trace_value(it, call, place) : (struct optional){0};
        argument.location = (struct location){LOCATION_REGISTER, LOCATION_BASE_ZERO, .offset = (int64_t)value.value};
        const char *shown = value.known
                                ? process_value_text(process, &(struct frame_bases){.module = module}, &argument)
                                : expression_of_place(it, call, place).text;
        if (strcmp(argument.name, "this") != 0)
            text = arena_printf(process->arena, "%s%s%s", text, *text ? ", " : "", shown ? shown : "...");
    }
    return text;
}

struct expression expression_of_call(struct activation *it, const struct operation *call) {
    struct process *process = it->trace->process;
    struct source loaded = call->first.kind == OPERAND_REGISTER
                               ? trace_source(it, call, place_of_operand(call, &call->first), (struct optional){0})
                               : (struct source){0};
    struct optional slot = loaded.kind == SOURCE_LOAD && loaded.operation->second.base == FLOW_NO_REGISTER
                               ? optional_of((uint64_t)loaded.operation->second.number)
                               : call->slot;
    struct module *module = call->target.known ? incident_module_at(process->incident, call->target.value) : NULL;
    const char *name = slot.known ? function_imported_at(process, process->arena, slot.value) : NULL;
    if (!name && module) {
        name = function_starting_at(process, module, call->target.value);
        if (!name)
            name = arena_printf(process->arena, "%s+0x%" PRIx64, module->name, call->target.value - module->base.value);
    } else if (!name) {
        name = call->first.kind == OPERAND_MEMORY
                   ? expression_of_memory(it, call, &call->first).text
                   : expression_of_place(it, call, place_of_operand(call, &call->first)).text;
    }
    bool has_symbols = name && module && module->symbols >= SYMBOLS_DWARF;
    return (struct expression){
        has_symbols ? arena_printf(process->arena, "%s(%s)", name, arguments_of(it, call, module)) : name, name, module,
        0};
}
