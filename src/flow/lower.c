/* From an instruction to an operation. */
#include "flow/function.h"

#include "format/pe/exports.h"
#include "format/pe/imports.h"

enum {
    MOST_THUNKS = 3,
};

struct lowering {
    struct x86_instruction instruction;
    const struct pe_image *image; /* if the bytes are its file's, and so not relocated */
    uint64_t base;
};

static uint64_t relocated(const struct lowering *it, uint64_t number) {
    bool moves = it->image && !it->image->is_64_bit && number - it->image->image_base < it->image->size_of_image;
    return moves ? number - it->image->image_base + it->base : number;
}

static uint8_t register_of(ZydisRegister name) {
    int number = x86_general_register(name);
    return number < 0 ? FLOW_NO_REGISTER : (uint8_t)number;
}

static struct operand lower(const struct lowering *it, const ZydisDecodedOperand *from) {
    struct operand operand = {OPERAND_OTHER, from->size / 8, FLOW_NO_REGISTER, FLOW_NO_REGISTER, 0, 0};
    bool is_32_bit = it->instruction.decoded.machine_mode != ZYDIS_MACHINE_MODE_LONG_64;
    if (from->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        operand.kind = OPERAND_NUMBER;
        operand.number =
            from->size == 32 && is_32_bit ? (int32_t)relocated(it, (uint32_t)from->imm.value.u) : from->imm.value.s;
    } else if (from->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        ZydisRegisterClass class = ZydisRegisterGetClass(from->reg.value);
        bool is_vector = class == ZYDIS_REGCLASS_XMM || class == ZYDIS_REGCLASS_YMM;
        bool is_high_byte = x86_byte_offset(from->reg.value);
        operand.base = is_vector ? (uint8_t)ZydisRegisterGetId(from->reg.value) : register_of(from->reg.value);
        operand.kind = is_vector                                          ? OPERAND_VECTOR
                       : operand.base == FLOW_NO_REGISTER || is_high_byte ? OPERAND_OTHER
                                                                          : OPERAND_REGISTER;
    } else if (from->type == ZYDIS_OPERAND_TYPE_MEMORY && from->mem.segment != ZYDIS_REGISTER_FS &&
               from->mem.segment != ZYDIS_REGISTER_GS) {
        operand = (struct operand){
            OPERAND_MEMORY,  operand.size,        register_of(from->mem.base), register_of(from->mem.index),
            from->mem.scale, from->mem.disp.value};
        if (from->mem.base == ZYDIS_REGISTER_RIP)
            operand.number += (int64_t)it->instruction.next;
        else if (is_32_bit && (operand.base == FLOW_NO_REGISTER || operand.number > UINT16_MAX))
            operand.number = (int64_t)relocated(it, (uint32_t)operand.number);
    }
    return operand;
}

static bool decode(struct process *process, uint64_t address, struct lowering *it) {
    enum bytes_source source = BYTES_MISSING;
    struct module *module = incident_module_at(process->incident, address);
    enum arch arch = process->incident->arch;
    struct slice bytes = process_bytes(process, SPACE_LINKED, address, &source);
    const struct pe_image *image = module ? process_image(process, module) : NULL;
    bool is_decoded = bytes.size && x86_decode_bytes(arch, bytes, address, &it->instruction);
    /* The dump's few bytes around a fault can end inside an instruction. */
    if (!is_decoded && image && image->file.size && (bytes = pe_view(image, address - module->base.value)).size) {
        source = BYTES_IMAGE_FILE;
        is_decoded = x86_decode_bytes(arch, bytes, address, &it->instruction);
    }
    it->image = source == BYTES_IMAGE_FILE ? image : NULL;
    it->base = module ? module->base.value : 0;
    if (is_decoded && it->instruction.slot.known)
        it->instruction.slot.value = relocated(it, it->instruction.slot.value);
    return is_decoded;
}

/* What the loader put in a slot of the import table. */
static struct optional imported(struct process *process, uint64_t slot) {
    struct module *module = incident_module_at(process->incident, slot);
    const struct pe_image *image = module ? process_image(process, module) : NULL;
    struct pe_import import;
    struct pe_exports exports;
    if (!image || !pe_import_at(process->arena, image, slot - module->base.value, &import))
        return (struct optional){0};
    struct optional saved = process_pointer(process, SPACE_SAVED, slot);
    struct module *exporter = saved.known ? NULL : incident_find_module(process->incident, import.dll);
    image = exporter && exporter->files ? process_image(process, exporter) : NULL;
    if (!image || !pe_open_exports(image, &exports))
        return saved;
    struct pe_export found = import.function ? pe_export_by_name(&exports, import.function, 0)
                                             : pe_export_by_ordinal(&exports, import.ordinal);
    return (struct optional){exporter->base.value + found.rva, found.rva && !found.forwarder};
}

static void find_target(struct process *process, const struct x86_instruction *instruction,
                        struct operation *operation) {
    operation->slot = instruction->slot;
    operation->target = operation->slot.known ? imported(process, operation->slot.value) : instruction->target;
    struct lowering thunk;
    for (int i = 0;
         i < MOST_THUNKS && operation->flow == FLOW_CALL && operation->target.known && !operation->slot.known; i++) {
        if (!decode(process, operation->target.value, &thunk) || thunk.instruction.flow != FLOW_JUMP ||
            !thunk.instruction.slot.known)
            break;
        operation->slot = thunk.instruction.slot;
        operation->target = imported(process, operation->slot.value);
    }
}

bool operation_decode(struct process *process, uint64_t address, struct operation *operation) {
    struct lowering it;
    if (!decode(process, address, &it))
        return false;
    const ZydisDecodedInstruction *decoded = &it.instruction.decoded;
    const ZydisDecodedOperand *operands = it.instruction.operands;
    *operation = (struct operation){.address = address,
                                    .next = it.instruction.next,
                                    .mnemonic = decoded->mnemonic,
                                    .flow = it.instruction.flow,
                                    .condition = x86_condition(decoded)};
    operation->first = decoded->operand_count_visible > 0 ? lower(&it, &operands[0]) : (struct operand){0};
    operation->second = decoded->operand_count_visible > 1 ? lower(&it, &operands[1]) : (struct operand){0};
    operation->sets_flags = decoded->cpu_flags && (decoded->cpu_flags->modified | decoded->cpu_flags->set_0 |
                                                   decoded->cpu_flags->set_1 | decoded->cpu_flags->undefined);
    for (const ZydisDecodedOperand *operand = operands; operand < operands + decoded->operand_count; operand++) {
        uint8_t number =
            operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? register_of(operand->reg.value) : FLOW_NO_REGISTER;
        if (!(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
            continue;
        if (number < FLOW_REGISTERS)
            operation->written |= (uint16_t)(1U << number);
        else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operation->flow != FLOW_CALL)
            operation->stored = lower(&it, operand);
    }
    if (decoded->mnemonic == ZYDIS_MNEMONIC_PUSH)
        operation->stored.number = -(int64_t)operation->stored.size;
    if (decoded->attributes & (ZYDIS_ATTRIB_HAS_REP | ZYDIS_ATTRIB_HAS_REPE | ZYDIS_ATTRIB_HAS_REPNE))
        operation->stored.size = 0;
    find_target(process, &it.instruction, operation);
    return true;
}

struct optional function_called_before(struct process *process, uint64_t return_address) {
    enum {
        DIRECT_SIZE = 5,
        THROUGH_SLOT_SIZE = 6
    };
    struct operation call;
    for (uint64_t size = DIRECT_SIZE; size <= THROUGH_SLOT_SIZE; size++)
        if (operation_decode(process, return_address - size, &call) && call.flow == FLOW_CALL &&
            call.next == return_address && call.target.known)
            return call.target;
    return (struct optional){0};
}
