/* The layouts are those of MinGW-w64's ddk/wdm.h. */
#include "tools/driver/kernel.h"

#include "base/ascii.h"
#include "base/utf.h"
#include "format/pe/imports.h"

enum {
    EXTENSION_OFFSET = 0x1000, /* of the driver's extension in its area, and of a device's in its block */
    DEVICE_BLOCK = 0x100000,
    POOL_BLOCK = 0x2000,
    MAJOR_FUNCTIONS = 28,
    MOST_IMPORTS = 16384,
    LONGEST_NAME = 200,
    SECTION_WRITE_BIT = 31,
    FILTER_REFUSES_STOP_BIT = 0,
    TAG_SUCCESS = 2,
};

static const uint32_t status_name_collision = 0xC0000035;

/* Where fields lie, in pointers from the start. */
enum {
    DRIVER_DEVICE_OBJECT = 1,
    DRIVER_EXTENSION = 6,
    DRIVER_UNLOAD = 13,
    DRIVER_MAJOR_FUNCTION = 14,
    EXTENSION_ADD_DEVICE = 1,
    STRING_BUFFER = 1,
    WORK_ITEM_ROUTINE = 2,
};

struct name {
    const char *text; /* NULL unless all of it is known */
    bool is_constant;
};

static struct machine *machine_of(struct kernel *kernel) {
    return &kernel->tracer.machine;
}

static struct value argument(const struct kernel *kernel, const struct state *state, unsigned index) {
    return trace_argument(&kernel->tracer, state, index);
}

static struct value word_at(const struct kernel *kernel, const struct state *state, struct value pointer,
                            unsigned index) {
    return machine_field(&kernel->tracer.machine, state, pointer, (uint64_t)index * kernel->tracer.machine.word);
}

static void set_word(struct kernel *kernel, struct state *state, struct value pointer, unsigned index,
                     struct value value) {
    struct machine *machine = machine_of(kernel);
    if (value_is_known(pointer))
        machine_store(machine, state, pointer.bits + (uint64_t)index * machine->word, machine->word, value);
}

struct value kernel_driver_object(const struct kernel *kernel) {
    return value_of(machine_address(&kernel->tracer.machine, AREA_DRIVER, 0));
}

struct value kernel_watched(const struct kernel *kernel, const struct state *state, size_t watch) {
    return word_at(kernel, state, value_of(kernel->tracer.machine.watches[watch].address), 0);
}

void kernel_add_dispatch_routines(const struct kernel *kernel, const struct state *state, struct routine_list *list) {
    for (unsigned i = 0; i < MAJOR_FUNCTIONS; i++)
        routine_list_add(&kernel->tracer.machine, list,
                         word_at(kernel, state, kernel_driver_object(kernel), DRIVER_MAJOR_FUNCTION + i));
}

bool kernel_imports(const struct kernel *kernel, enum routine_role role) {
    for (size_t i = 0; i < kernel->imports.count; i++) {
        const struct routine *routine = routine_named(kernel->imports.items[i].function);
        if (routine && routine->role == role)
            return true;
    }
    return false;
}

/* The number of characters before the NUL or the limit, if they are all known. */
static struct optional read_characters(struct kernel *kernel, const struct state *state, struct value buffer,
                                       size_t limit, uint8_t bytes[2 * LONGEST_NAME]) {
    for (size_t i = 0; value_is_known(buffer) && i < LONGEST_NAME; i++) {
        struct value character = machine_load(machine_of(kernel), state, buffer.bits + 2 * i, 2);
        if (i == limit || value_is(character, 0))
            return optional_of(i);
        if (!value_is_known(character))
            break;
        bytes[2 * i] = (uint8_t)character.bits;
        bytes[2 * i + 1] = (uint8_t)(character.bits >> 8);
    }
    return (struct optional){0};
}

/* A UNICODE_STRING. */
static struct name read_name(struct kernel *kernel, const struct state *state, struct value string) {
    const struct pe_image *image = machine_of(kernel)->image;
    uint8_t bytes[2 * LONGEST_NAME];
    struct value buffer = word_at(kernel, state, string, STRING_BUFFER);
    struct value size = value_narrow(word_at(kernel, state, string, 0), 2);
    struct optional length =
        read_characters(kernel, state, buffer, value_is_known(size) ? (size_t)size.bits / 2 : SIZE_MAX, bytes);
    if (!length.value)
        return (struct name){0};
    struct pe_section section;
    bool is_constant =
        pe_find_section(image, buffer.bits - image->image_base, &section) &&
        (section.characteristics & PE_SECTION_EXECUTE || !(section.characteristics >> SECTION_WRITE_BIT));
    return (struct name){utf16_copy(kernel->arena, slice_make(bytes, 2 * (size_t)length.value)), is_constant};
}

static void init_string(struct kernel *kernel, struct state *state) {
    uint8_t bytes[2 * LONGEST_NAME];
    struct value string = argument(kernel, state, 0);
    struct value buffer = argument(kernel, state, 1);
    struct optional length = read_characters(kernel, state, buffer, SIZE_MAX, bytes);
    set_word(kernel, state, string, 0,
             length.known ? value_soft(2 * length.value | (2 * length.value + 2) << 16) : (struct value){0});
    set_word(kernel, state, string, STRING_BUFFER, buffer);
}

/* KERNEL_MOST_OBJECTS if it is not kept track of. */
static size_t create(struct kernel *kernel, struct state *state, struct outside_call *call, struct driver_object facts,
                     struct value string) {
    size_t index = 0;
    while (index < kernel->object_count && kernel->objects[index].tag != call->tag)
        index++;
    if (!kernel->in_entry || index == KERNEL_MOST_OBJECTS)
        return KERNEL_MOST_OBJECTS;
    struct name name = read_name(kernel, state, string);
    struct kernel_object *object = &kernel->objects[index];
    facts.site = call->site;
    /* The name of a numbered device may still be a pattern. */
    facts.name = name.text && !strchr(name.text, '%') ? name.text : NULL;
    if (index == kernel->object_count)
        kernel->objects[kernel->object_count++] = (struct kernel_object){facts, call->tag, name.is_constant};
    else if (!ascii_equal(object->facts.name, facts.name))
        object->facts.name = NULL;
    state->marks |= 1U << index;
    call->result = (struct value){0, UINT64_MAX, TAG_SUCCESS, false};
    return index;
}

static void create_device(struct kernel *kernel, struct state *state, struct outside_call *call,
                          const struct routine *routine) {
    struct machine *machine = machine_of(kernel);
    size_t index =
        create(kernel, state, call, (struct driver_object){.kind = DRIVER_DEVICE, .created_by = routine->name},
               argument(kernel, state, 2));
    struct value device = {0};
    if (index < KERNEL_MOST_OBJECTS) {
        device = value_soft(machine_address(machine, AREA_DEVICES, index * DEVICE_BLOCK));
        bool is_64_bit = machine->word == 8;
        set_word(kernel, state, device, is_64_bit ? 1 : 2, kernel_driver_object(kernel));
        set_word(kernel, state, device, is_64_bit ? 8 : 10, value_of(device.bits + EXTENSION_OFFSET));
    }
    set_word(kernel, state, argument(kernel, state, routine->argument), 0, device);
    set_word(kernel, state, kernel_driver_object(kernel), DRIVER_DEVICE_OBJECT, device);
    call->is_modelled = true;
}

/* The folder of links has several names. */
static const char *link_key(const char *name) {
    static const char *const folders[] = {"\\DosDevices", "\\??", "\\GLOBAL??", "\\Global"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (ascii_starts_with(name, folders[i]) && name[strlen(folders[i])] == '\\')
            name += strlen(folders[i]);
    return name;
}

static bool is_other_link(const struct kernel_object *object, struct name name) {
    return name.is_constant && object->has_constant_name && object->facts.name &&
           !ascii_equal(link_key(name.text), link_key(object->facts.name));
}

static void create_link(struct kernel *kernel, struct state *state, struct outside_call *call,
                        const struct routine *routine) {
    struct value string = argument(kernel, state, routine->argument);
    call->is_modelled = true;
    if (!kernel->left_links) {
        (void)create(kernel, state, call, (struct driver_object){.kind = DRIVER_LINK, .created_by = routine->name},
                     string);
        return;
    }
    struct name name = read_name(kernel, state, string);
    uint32_t same = 0;
    for (size_t i = 0; i < kernel->object_count; i++)
        if (!is_other_link(&kernel->objects[i], name))
            same |= kernel->left_links & 1U << i;
    bool is_taken = state->marks & same;
    kernel->effects.replaced |= is_taken ? 0 : same;
    call->result = value_of(is_taken ? status_name_collision : 0);
}

/* Whatever is not known to be another object counts as deleted. */
static void delete_objects(struct kernel *kernel, struct state *state, const struct outside_call *call,
                           enum routine_role role) {
    struct machine *machine = machine_of(kernel);
    enum driver_object_kind kind = role == ROUTINE_DELETE_DEVICE ? DRIVER_DEVICE : DRIVER_LINK;
    struct value target = argument(kernel, state, 0);
    struct name name = role == ROUTINE_DELETE_LINK ? read_name(kernel, state, target) : (struct name){0};
    uint32_t deleted = 0;
    for (size_t i = 0; i < kernel->object_count; i++) {
        const struct kernel_object *object = &kernel->objects[i];
        bool is_other = kind == DRIVER_DEVICE ? machine_area(machine, target) == AREA_DEVICES &&
                                                    machine_offset(machine, target) != i * DEVICE_BLOCK
                                              : is_other_link(object, name);
        if (object->facts.kind == kind && !is_other)
            deleted |= 1U << i;
    }
    if (!deleted && name.text)
        kernel->effects.deleted_name = name.text;
    kernel->effects.deleted |= deleted;
    kernel->effects.delete_sites[kind] = call->site;
    if (kernel->in_entry)
        state->marks &= ~deleted;
    if (kind == DRIVER_DEVICE)
        set_word(kernel, state, kernel_driver_object(kernel), DRIVER_DEVICE_OBJECT, (struct value){0});
}

static void look_up(struct kernel *kernel, const struct state *state, struct outside_call *call) {
    const struct routine *routine = routine_named(read_name(kernel, state, argument(kernel, state, 0)).text);
    size_t index = routine ? (size_t)(routine - kernel_routines) : kernel_routine_count;
    call->result = value_of(machine_address(machine_of(kernel), AREA_LOOKED_UP, index));
    call->result.soft = !routine;
    call->is_modelled = true;
}

static void register_port(struct kernel *kernel, const struct state *state, const struct outside_call *call,
                          const struct routine *routine) {
    kernel->port.routine = routine;
    kernel->port.site = call->site;
    if (routine->role != ROUTINE_REGISTER_FILTER)
        return;
    /* FLT_REGISTRATION: size, version, flags, two tables, then the unload callback. */
    struct machine *machine = machine_of(kernel);
    struct value registration = argument(kernel, state, 1);
    kernel->port.unload = machine_field(machine, state, registration, 8 + 2 * (uint64_t)machine->word);
    kernel->port.refuses_stop =
        value_bit(machine_field(machine, state, registration, 4), FILTER_REFUSES_STOP_BIT) == TRUTH_YES;
}

static void change_memory(struct kernel *kernel, struct state *state, struct outside_call *call,
                          enum routine_role role) {
    struct value target = argument(kernel, state, 0);
    struct value second = argument(kernel, state, 1);
    struct value third = argument(kernel, state, 2);
    if (role == ROUTINE_COPY)
        machine_copy(machine_of(kernel), state, target, third, second);
    else if (role == ROUTINE_FILL)
        machine_fill(machine_of(kernel), state, target, third, second, 1);
    else
        machine_fill(machine_of(kernel), state, target, second, role == ROUTINE_ZERO ? value_of(0) : third, 1);
    call->result = target;
    call->is_modelled = true;
}

static void call_routine(struct kernel *kernel, struct state *state, struct outside_call *call,
                         const struct routine *routine) {
    struct machine *machine = machine_of(kernel);
    struct value chosen = argument(kernel, state, routine->argument);
    call->pops = optional_of(4 * (uint64_t)routine->words);
    machine->events += routine->role >= ROUTINE_CREATE_DEVICE;
    if (routine->model[0])
        kernel->model = routine->model;
    switch (routine->role) {
    case ROUTINE_INIT_STRING:
        init_string(kernel, state);
        /* fall through */
    case ROUTINE_PRINT:
        call->is_modelled = true;
        break;
    case ROUTINE_FILL:
    case ROUTINE_FILL_BY_SIZE:
    case ROUTINE_ZERO:
    case ROUTINE_COPY:
        change_memory(kernel, state, call, routine->role);
        break;
    case ROUTINE_ALLOCATE:
        call->result =
            value_soft(machine_address(machine, AREA_POOL, (uint64_t)(call->tag >> 2) * POOL_BLOCK % AREA_SIZE));
        call->is_modelled = true;
        break;
    case ROUTINE_NEVER_RETURNS:
        call->never_returns = true;
        break;
    case ROUTINE_PROBE_STACK:
        /* On x86 it makes the room itself. Elsewhere it changes no register. */
        call->pops = optional_of(machine->word == 4 ? 0 - state->registers[0].bits : 0);
        call->keeps_registers = call->is_modelled = true;
        break;
    case ROUTINE_LOOK_UP:
        look_up(kernel, state, call);
        break;
    case ROUTINE_CREATE_DEVICE:
        create_device(kernel, state, call, routine);
        break;
    case ROUTINE_CREATE_LINK:
        create_link(kernel, state, call, routine);
        break;
    case ROUTINE_DELETE_DEVICE:
    case ROUTINE_DELETE_LINK:
    case ROUTINE_DELETE_OBJECT:
        delete_objects(kernel, state, call, routine->role);
        break;
    case ROUTINE_CALLS_BACK:
        routine_list_add(&kernel->tracer.machine, &kernel->callbacks,
                         machine_code_rva(machine, chosen) ? chosen
                                                           : word_at(kernel, state, chosen, WORK_ITEM_ROUTINE));
        break;
    case ROUTINE_BIND_FRAMEWORK:
        framework_bind(kernel, state);
        break;
    case ROUTINE_UNBIND_FRAMEWORK:
        kernel->effects.unbinds = true;
        break;
    case ROUTINE_REGISTER_FILTER:
    case ROUTINE_PNP_PORT:
    case ROUTINE_PORT:
        register_port(kernel, state, call, routine);
        break;
    default:
        break;
    }
}

/* Whether an argument points into the area, or to a structure that starts with such a pointer. The number of arguments
 * is not known, so this errs towards yes. */
static bool is_passed(const struct kernel *kernel, const struct state *state, enum area area) {
    const struct machine *machine = &kernel->tracer.machine;
    for (unsigned i = 0; i < 4; i++) {
        struct value value = argument(kernel, state, i);
        if (machine_area(machine, value) == area)
            return true;
        for (unsigned field = 0; field < 3 && machine_area(machine, value) != AREA_DEVICES; field++)
            if (machine_area(machine, word_at(kernel, state, value, field)) == area)
                return true;
    }
    return false;
}

static void call_unknown(struct kernel *kernel, const struct state *state, const struct outside_call *call) {
    static const char reason[] = "the target of a call is not known";
    gap_record(&kernel->effects.unknown_call, call->site, reason);
    if (is_passed(kernel, state, AREA_DRIVER))
        gap_record(&kernel->effects.unknown_call_with_driver, call->site, reason);
}

static void call_import(struct kernel *kernel, struct state *state, struct outside_call *call,
                        const struct kernel_import *import) {
    const struct routine *routine = routine_named(import->function);
    if (routine) {
        call_routine(kernel, state, call, routine);
        return;
    }
    /* The C library's routines leave their arguments to the caller. Nearly no others do. */
    call->is_stdcall = import->function && ascii_is_upper(*import->function);

    if (routine_module_role(import->module) != ROUTINE_PLAIN || kernel->effects.driver_handed)
        return;
    kernel->effects.driver_handed = is_passed(kernel, state, AREA_DRIVER);
    if (kernel->effects.driver_handed || is_passed(kernel, state, AREA_DEVICES))
        kernel->effects.handed_to = import;
}

static void call_outside(void *model, struct state *state, struct outside_call *call) {
    struct kernel *kernel = model;
    enum area area = machine_area(machine_of(kernel), call->target);
    uint32_t offset = machine_offset(machine_of(kernel), call->target);
    for (size_t i = 0; area == AREA_IMPORTS && i < kernel->imports.count; i++) {
        if (kernel->imports.items[i].slot == offset) {
            call_import(kernel, state, call, &kernel->imports.items[i]);
            return;
        }
    }
    if (area == AREA_LOOKED_UP && offset < kernel_routine_count)
        call_routine(kernel, state, call, &kernel_routines[offset]);
    else if (area != AREA_LOOKED_UP && !framework_call(kernel, state, call))
        call_unknown(kernel, state, call);
}

static void list_imports(struct kernel *kernel, const struct pe_image *image) {
    struct machine *machine = machine_of(kernel);
    struct pe_imports imports = pe_read_imports(kernel->arena, image);
    for (size_t i = 0; i < imports.dlls.count && i < MACHINE_MOST_RANGES; i++) {
        const struct pe_imported_dll *dll = &imports.dlls.items[i];
        struct pe_import_walk walk = pe_walk_imports(image, dll);
        uint32_t slot = dll->address_table;
        for (; kernel->imports.count < MOST_IMPORTS && slot < AREA_SIZE && pe_next_import(&walk); slot += machine->word)
            ARRAY_APPEND(kernel->arena, &kernel->imports, (struct kernel_import){slot, dll->name, walk.function});
        machine->import_tables[machine->import_table_count].start = dll->address_table;
        machine->import_tables[machine->import_table_count++].end = slot;
    }
}

struct state kernel_init(struct kernel *kernel, struct arena *arena, const struct pe_image *image) {
    struct machine *machine = machine_of(kernel);
    machine_init(machine, image);
    kernel->arena = kernel->tracer.arena = arena;
    kernel->tracer.outside = call_outside;
    kernel->tracer.model = kernel;
    list_imports(kernel, image);
    struct value driver = kernel_driver_object(kernel);
    struct value extension = value_of(driver.bits + EXTENSION_OFFSET);
    struct state state = {0};
    set_word(kernel, &state, driver, DRIVER_EXTENSION, extension);
    set_word(kernel, &state, driver, DRIVER_UNLOAD, value_soft(0));
    set_word(kernel, &state, extension, 0, driver);
    set_word(kernel, &state, extension, EXTENSION_ADD_DEVICE, value_soft(0));
    uint32_t add_device = EXTENSION_ADD_DEVICE * machine->word;
    uint32_t unload = DRIVER_UNLOAD * machine->word;
    machine->watches[WATCH_ADD_DEVICE] = (struct watchpoint){
        .address = extension.bits + add_device, .through = DRIVER_EXTENSION * machine->word, .offset = add_device};
    machine->watches[WATCH_UNLOAD] = (struct watchpoint){.address = driver.bits + unload, .offset = unload};
    return state;
}

void kernel_reset(struct kernel *kernel, size_t budget) {
    trace_reset(&kernel->tracer, budget);
    kernel->effects = (struct kernel_effects){0};
}
