/* The failed process, to be asked questions: about its memory, its modules' debug information and its runtimes.
 *
 * It answers from what the readers observed and from the files that symbols/ finds, and changes no observation: it
 * only fills in what the input did not say of a module. Offsets are from a module's base. Nothing here fails: what is
 * missing or damaged becomes a note on the evidence. Nothing here downloads either: see symbols_require. One thread
 * uses a process. */
#ifndef PROCESS_PROCESS_H
#define PROCESS_PROCESS_H

#include "symbols/symbols.h"

struct runtime_reader;

struct process {
    struct evidence *evidence;
    struct arena *arena;
    const struct incident *incident;
    struct incident *unit_holder; /* the same, for process_unit alone */
    struct symbols *symbols;
    ARRAY(struct attached_runtime {
        const struct runtime_reader *reader;
        void *state;
    })
    runtimes; /* those that it runs: see runtime.h */
};

/* `input_folder` is searched for files too, and may be NULL. Returns NULL without memory. */
struct process *process_open(struct symbol_store *store, struct evidence *evidence, struct incident *incident,
                             const char *input_folder);

/* Records each module's source of names, writes the notes on its files, and gives those back to the store. */
void process_close(struct process *process);

/* The module's image, from its file or else from the dump's memory. NULL if there is neither, or no module. */
const struct pe_image *process_image(struct process *process, struct module *module);

/* Finds or adds an assembly, package or script: see incident_intern_unit. */
static inline struct module *process_unit(struct process *process, enum unit_kind kind, const char *name) {
    return incident_intern_unit(process->arena, process->unit_holder, kind, name);
}

/* Memory. */

/* Which bytes will do. Each space holds those before it. */
enum address_space {
    SPACE_SAVED,    /* what the input holds: memory as it was at the failure */
    SPACE_CONSTANT, /* and what modules' files hold that cannot change: code, and read-only data other than imports */
    SPACE_LINKED,   /* and the rest of those files. A variable there has its first value, which may not be its last */
};

enum bytes_source {
    BYTES_MISSING,
    BYTES_SAVED,      /* a range of a dump or a text, or a kernel dump's pages */
    BYTES_IMAGE_FILE, /* as the linker left them, without relocations */
};

/* The bytes from an address to the end of their run, which is of one source. `source` may be NULL. */
struct slice process_bytes(struct process *process, enum address_space space, uint64_t address,
                           enum bytes_source *source);

/* The same for instructions. Packed programs keep theirs in writable sections. */
static inline struct slice process_code(struct process *process, uint64_t address) {
    return process_bytes(process, SPACE_LINKED, address, NULL);
}

/* Whether a module's file shows that the program cannot write there. */
bool process_is_constant(struct process *process, uint64_t address);

/* A little-endian number of 1, 2, 4 or 8 bytes. */
struct optional process_number(struct process *process, enum address_space space, uint64_t address, unsigned size);

/* A pointer of the process's size. One that a file has into its own image is moved to where that was loaded. */
struct optional process_pointer(struct process *process, enum address_space space, uint64_t address);

/* A C string, as UTF-8 and cut to `longest` bytes. NULL if it is empty, or its end is missing. */
const char *process_text(struct process *process, uint64_t address, size_t longest);

/* The same for the string that a saved pointer at `address` leads to. */
const char *process_pointed_text(struct process *process, uint64_t address, size_t longest);

/* Debug information, from the first of the providers that has it: see provider.h. */

/* The function at an offset by the module's debug information, never by its exports. */
bool process_function_at(struct process *process, struct module *module, uint64_t offset, struct symbol *symbol);

/* Whether the module's debug information lists all its functions, so that an offset in none of them is not code. */
bool process_knows_functions(struct process *process, struct module *module);

/* The bytes of an assembly's portable PDB, or none. Like symbols_require, it makes the file worth a download. */
struct slice process_portable_pdb(struct process *process, struct module *assembly);

bool process_frame_data(struct process *process, struct module *module, uint64_t offset, struct frame_data *data);
bool process_cfi(struct process *process, struct module *module, uint64_t offset, struct cfi_rules *rules);

/* Appends `frame` to `stack` as its runtime or its module names it, after the frames that were inlined into it. The
 * frame has its module and offset, if any. A return address is looked up one byte earlier, where its call is. */
void process_append_frame(struct process *process, struct stack *stack, const struct frame *frame,
                          bool is_return_address);

#endif
