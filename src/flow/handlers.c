/* Where an exception handler can come back into a function. No call or jump leads to a catch block, so the graph lacks
 * it, and whatever it sets. */
#include "flow/function.h"

#include "base/cursor.h"
#include "format/pe/functions.h"

enum {
    MOST_SWEPT = 4000,
    MOST_SWEPT_UNBOUNDED = 400, /* where the function's end is not known */
    MOST_SCOPES = 255,
    FUNC_INFO_MAGIC = 0x19930520, /* Microsoft C++; the last four bits are its version */
    FUNC_INFO_TRY_BLOCKS = 12,
    FUNC_INFO_4_HAS_TRY_BLOCKS = 0x10,
};

struct sweep {
    struct arena scratch;
    struct hash_map seen;
    ARRAY(struct start {
        uint64_t address;
        bool has_worked;
    })
    pending;
};

static bool resume_at(const struct function *function, uint64_t address, bool has_worked) {
    struct operation *operation = function_operation_at(function, address);
    if (operation && operation->number)
        operation->is_resumed |= has_worked;
    return operation;
}

static bool is_padding(const struct operation *it) {
    bool changes_nothing = it->first.kind == OPERAND_REGISTER && it->first.base == it->second.base &&
                           it->second.index == FLOW_NO_REGISTER && !it->second.number;
    return it->mnemonic == ZYDIS_MNEMONIC_NOP || it->flow == FLOW_STOP || it->flow == FLOW_JUMP ||
           (changes_nothing && (it->mnemonic == ZYDIS_MNEMONIC_LEA || it->mnemonic == ZYDIS_MNEMONIC_XCHG ||
                                (it->mnemonic == ZYDIS_MNEMONIC_MOV && it->second.kind == OPERAND_REGISTER)));
}

/* GCC's landing pads and __except blocks lie between the function's own blocks, and jump or fall into them. Microsoft's
 * x86 catch blocks do too, and return the address to go on at. */
static void sweep_gaps(struct function *function, uint64_t start, uint64_t end) {
    struct sweep sweep = {0};
    for (size_t i = 0; i < function->operations.count; i++) {
        uint64_t next = function->operations.items[i]->next;
        if ((!end || next - start < end - start) && !function_operation_at(function, next))
            ARRAY_APPEND(&sweep.scratch, &sweep.pending, (struct start){next, false});
    }
    for (size_t done = 0, steps = 0; done < sweep.pending.count && !sweep.scratch.failed; done++) {
        struct start at = sweep.pending.items[done];
        struct operation it;
        while (!resume_at(function, at.address, at.has_worked) && steps++ < (end ? MOST_SWEPT : MOST_SWEPT_UNBOUNDED)) {
            uint64_t key = hash_word(at.has_worked, at.address);
            if (hash_map_lookup(&sweep.seen, key, NULL, NULL) ||
                !hash_map_insert(&sweep.seen, &sweep.scratch, key, &sweep) ||
                !operation_decode(function->process, at.address, &it))
                break;
            at = (struct start){it.next, at.has_worked || !is_padding(&it)};
            if ((it.flow == FLOW_JUMP || it.flow == FLOW_BRANCH) && it.target.known && !it.slot.known)
                ARRAY_APPEND(&sweep.scratch, &sweep.pending, (struct start){it.target.value, at.has_worked});
            if (it.mnemonic == ZYDIS_MNEMONIC_MOV && it.second.kind == OPERAND_NUMBER)
                resume_at(function, (uint32_t)it.second.number, true);
            if (it.flow != FLOW_JUMP && it.flow != FLOW_RETURN && it.flow != FLOW_STOP && it.next != end)
                continue;
            if (!end || it.next - start < end - start)
                ARRAY_APPEND(&sweep.scratch, &sweep.pending, (struct start){it.next, false});
            break;
        }
        function->resumes_anywhere |= steps > MOST_SWEPT && end;
    }
    function->arena->failed |= sweep.scratch.failed;
    arena_deinit(&sweep.scratch);
}

/* On x64, a C handler's data lists its scopes. Microsoft's C++ handler's leads to a FuncInfo, and its catch blocks are
 * functions of their own. */
static void read_handler_data(struct function *function, uint64_t start) {
    const struct pe_image *image = process_image(function->process, function->module);
    uint64_t base = function->module->base.value;
    struct pe_function entry;
    struct pe_x64_unwind unwind;
    if (!image || function->word != 8 || pe_function_at(image, start - base, &entry) != PE_FUNCTION_FOUND ||
        !pe_x64_unwind_read(image, entry, &unwind) || !unwind.handler_data.size)
        return;
    uint32_t first = cursor_u32_at(unwind.handler_data, 0);
    for (uint64_t i = 0; first <= MOST_SCOPES && i < first; i++)
        resume_at(function, base + cursor_u32_at(unwind.handler_data, 4 + 16 * i + 12), true);
    struct slice info = function_is_constant(function, base + first) ? pe_view(image, first) : (struct slice){0};
    uint32_t magic = cursor_u32_at(info, 0);
    function->resumes_anywhere |= (magic & 0x1FFFFFF0) == FUNC_INFO_MAGIC
                                      ? cursor_u32_at(info, FUNC_INFO_TRY_BLOCKS) != 0
                                      : (magic & FUNC_INFO_4_HAS_TRY_BLOCKS) != 0;
}

void function_find_handlers(struct function *function, uint64_t start, uint64_t end) {
    sweep_gaps(function, start, end);
    read_handler_data(function, start);
}
