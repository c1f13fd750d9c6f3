/* The object that GCC's C++ runtime throws. It lies behind two headers, and the frames that throw it point to them:
 *
 *     __cxa_exception {type_info *, ...}  _Unwind_Exception {"GNUCC++\0", ...}  the object */
#include "runtime/runtimes.h"

#include "format/demangle/demangle.h"
#include "model/failure.h"

enum {
    LONGEST_TEXT = 1024,
    DEEPEST_BASE = 8,
    FRAMES_SEARCHED = 32,
    STACK_SEARCHED = 0x4000,
};

static const uint64_t gnu_cpp_class = 0x474E5543432B2B00;

static bool is_header(struct process *process, uint64_t address) {
    return optional_is(process_number(process, SPACE_SAVED, address, 8), gnu_cpp_class);
}

static uint64_t header_size(const struct process *process) {
    return process->incident->arch == ARCH_X86 ? 32 : 64;
}

/* The header that a value points to, or to the object behind which it points; else 0. */
static uint64_t header_at(struct process *process, uint64_t value) {
    return is_header(process, value)                          ? value
           : is_header(process, value - header_size(process)) ? value - header_size(process)
                                                              : 0;
}

/* An exception that was handled stays in freed memory, so only the throw's own frame and those inside it are asked. */
static uint64_t find_header(struct process *process) {
    const struct exception *exception = incident_windows_exception(process->incident);
    const struct stack *stack = &process->incident->stack;
    if (exception && exception->code.value == EXCEPTION_GCC)
        return header_at(process, exception->parameters[0]);
    size_t thrower = 0;
    for (size_t i = 0; i < stack->frames.count && i < FRAMES_SEARCHED; i++)
        thrower = stack->frames.items[i].roles & ROLE_THROW && !thrower ? i : thrower;
    const struct frame *frames = stack->frames.items;
    if (!thrower || !(stack_roles(stack, 0, thrower) & ROLE_ABORT) || !frames[thrower].registers ||
        !frames[0].registers)
        return 0;
    uint64_t header = 0;
    for (unsigned number = 0; number < REGISTER_PC && !header; number++)
        header = header_at(process, registers_get(frames[thrower].registers, number).value);
    unsigned word = arch_pointer_size(process->incident->arch);
    uint64_t top = registers_sp(frames[thrower].registers).value + word;
    for (uint64_t at = top; !header && top - at < STACK_SEARCHED && at >= registers_sp(frames[0].registers).value;
         at -= word)
        header = header_at(process, process_pointer(process, SPACE_SAVED, at).value);
    return header;
}

/* A type_info holds its table pointer, its name, and then any single base. */
static const char *type_name(struct process *process, uint64_t type) {
    uint64_t name = process_pointer(process, SPACE_LINKED, type + arch_pointer_size(process->incident->arch)).value;
    const char *text = type && name ? process_text(process, name, LONGEST_TEXT) : NULL;
    return text ? demangle_itanium_type(process->arena, text + (*text == '*')) : NULL;
}

static const char *read_message(struct process *process, uint64_t type, uint64_t object) {
    uint64_t word = arch_pointer_size(process->incident->arch);
    for (int depth = 0; depth < DEEPEST_BASE; depth++) {
        const char *name = type_name(process, type);
        if (!name)
            break;
        bool is_text = !depth && (strcmp(name, "char const*") == 0 || strcmp(name, "char*") == 0);
        if (is_text || strcmp(name, "std::runtime_error") == 0 || strcmp(name, "std::logic_error") == 0)
            return process_pointed_text(process, object + (is_text ? 0 : word), LONGEST_TEXT);
        type = process_pointer(process, SPACE_LINKED, type + 2 * word).value;
    }
    return NULL;
}

static bool read_thrown(struct process *process, void *state, struct thrown *thrown) {
    (void)state;
    const struct incident *incident = process->incident;
    bool is_x86 = incident->arch == ARCH_X86;
    uint64_t header =
        incident->from_dump && incident->os == OS_WINDOWS && (is_x86 || incident->arch == ARCH_X64) && !thrown->type
            ? find_header(process)
            : 0;
    uint64_t type = header ? process_pointer(process, SPACE_SAVED, header - (is_x86 ? 48 : 80)).value : 0;
    const char *name = type_name(process, type);
    if (!name)
        return false;
    thrown->type = name;
    thrown->message = read_message(process, type, header + header_size(process));
    return true;
}

const struct runtime_reader runtime_gcc = {.read_thrown = read_thrown};
