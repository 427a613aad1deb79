#include "graph/node.h"

#include "base/budget.h"
#include "base/error.h"
#include "base/integer.h"

Node *lcx_node_create(NodeKind kind, lcl_dtype dtype, int64_t size, int operand_count) {
    Node *node = lcx_allocate_charged(sizeof(Node) + (size_t)operand_count * sizeof(Operand), 0);
    if (!node) return NULL;
    *node = (Node){.kind = kind, .dtype = dtype, .size = size, .references = 1, .pending = 1};
    node->checks_indices = kind == NODE_GATHER;
    if (kind != NODE_OPERATION && kind != NODE_COPY && kind != NODE_REDUCE)
        node->largest_input = size;
    return node;
}

static void attach(Operand *operand, Node *source) {
    operand->node = node_retain(source);
    operand->next = source->readers;
    operand->origin = &source->readers;
    if (operand->next) operand->next->origin = &operand->next;
    source->readers = operand;
}

static void detach(Operand *operand) {
    if (!operand->node) return;
    *operand->origin = operand->next;
    if (operand->next) operand->next->origin = operand->origin;
    lcx_node_release(operand->node);
}

void lcx_node_read(Node *node, Node *source, const Layout *layout, lcl_dtype dtype) {
    Operand *operand = &node->operands[node->operand_count++];
    operand->layout = *layout;
    operand->is_table = false;
    operand->dtype = dtype;
    lcx_layout_simplify(&operand->layout);
    attach(operand, source);
    node->pending += source->pending;
    node->pinned_bytes = smaller(node->pinned_bytes + source->pinned_bytes, MAX_ELEMENTS);
    node->largest_input = larger(
        node->largest_input, smaller(source->largest_input, lcx_layout_distinct(&operand->layout)));
    node->checks_indices |= source->checks_indices;
}

lcl_status lcx_node_add_scalar(Node *node, lcl_value value, lcl_dtype dtype) {
    Operand *operand = &node->operands[node->operand_count++];
    operand->node = NULL;
    operand->is_table = false;
    operand->dtype = dtype;
    operand->scalar = (Element){{0}};
    return lcl_value_store(value, dtype, &operand->scalar);
}

Node *lcx_node_copy(Node *source, const Layout *layout, lcl_dtype dtype) {
    Node *node = lcx_node_create(NODE_COPY, dtype, layout_size(layout), 1);
    if (node) lcx_node_read(node, source, layout, dtype);
    return node;
}

void lcx_operand_redirect(Operand *operand, Node *source) {
    detach(operand);
    attach(operand, source);
}

static void empty(Node *node) {
    while (node->operand_count > 0) detach(&node->operands[--node->operand_count]);
    if (node->result) node->result->release(node->result);
    lcx_routine_release(node->routine);
    node->routine = NULL;
}

void lcx_node_fill(Node *node, Result *result) {
    empty(node);
    node->kind = NODE_STORED;
    node->result = result;
    node->pending = 0;
    node->pinned_bytes = node_bytes(node);
    node->largest_input = node->size;
}

void lcx_node_release(Node *node) {
    if (!node || --node->references > 0) return;
    empty(node);
    lcx_free_charged(node);
}
