/* The object that Microsoft's C++ runtime throws. The exception's parameters lead to it, and to its types:
 *
 *     magic, object, ThrowInfo -> CatchableTypeArray -> CatchableType -> TypeDescriptor ".?AVruntime_error@std@@"
 *                                                       CatchableType -> TypeDescriptor ".?AVexception@std@@"
 *
 * The first type is the object's own, and the rest are its bases. */
#include "runtime/runtimes.h"

#include "format/demangle/demangle.h"
#include "model/failure.h"

enum {
    LONGEST_TEXT = 1024,
    FIRST_MAGIC = 0x19930520,
    LAST_MAGIC = 0x19930522,
    THROW_INFO_CATCHABLE_TYPES = 12,
    CATCHABLE_TYPE_DESCRIPTOR = 4,
    CATCHABLE_TYPE_DISPLACEMENT = 8,
    MOST_CATCHABLE_TYPES = 32,
};

/* Type descriptors lie among a module's variables, though their names never change. */
static uint64_t read_u32(struct process *process, uint64_t address) {
    return process_number(process, SPACE_LINKED, address, 4).value;
}

/* A reference in throw information: relative to the image on 64-bit systems, else a pointer. 0 if it is not there. */
static uint64_t follow(struct process *process, const struct module *module, uint64_t address) {
    if (arch_pointer_size(process->incident->arch) != 8)
        return process_pointer(process, SPACE_LINKED, address).value;
    uint64_t offset = read_u32(process, address);
    return offset ? module->base.value + offset : 0;
}

static bool read_thrown(struct process *process, void *state, struct thrown *thrown) {
    (void)state;
    const struct exception *exception = incident_windows_exception(process->incident);
    if (!exception || exception->code.value != EXCEPTION_CPP || thrown->type || exception->parameter_count < 3 ||
        exception->parameters[0] < FIRST_MAGIC || exception->parameters[0] > LAST_MAGIC)
        return false;
    uint64_t object = exception->parameters[1];
    uint64_t throw_info = exception->parameters[2];
    uint64_t word = arch_pointer_size(process->incident->arch);
    const struct module *module = thrown->module = incident_module_at(process->incident, throw_info);
    uint64_t types = module ? follow(process, module, throw_info + THROW_INFO_CATCHABLE_TYPES) : 0;
    uint64_t count = types ? read_u32(process, types) : 0;
    for (uint64_t i = 0; i < count && i < MOST_CATCHABLE_TYPES; i++) {
        uint64_t type = follow(process, module, types + 4 + 4 * i);
        uint64_t descriptor = type ? follow(process, module, type + CATCHABLE_TYPE_DESCRIPTOR) : 0;
        const char *name = descriptor ? process_text(process, descriptor + 2 * word, LONGEST_TEXT) : NULL;
        if (!name || name[0] != '.')
            break;
        name = demangle_type(process->arena, name);
        if (i == 0)
            thrown->type = name;
        /* std::exception holds its message after its table pointer. */
        if (strcmp(name, "std::exception") == 0)
            thrown->message = process_pointed_text(
                process, object + read_u32(process, type + CATCHABLE_TYPE_DISPLACEMENT) + word, LONGEST_TEXT);
        else if (i == 0 && (strcmp(name, "char *") == 0 || strcmp(name, "const char *") == 0))
            thrown->message = process_pointed_text(process, object, LONGEST_TEXT);
    }
    return true;
}

const struct runtime_reader runtime_cpp = {.read_thrown = read_thrown};
