/* Sorts rows so short that each key can find its place by looking at all the others. A work-group
 * takes as many as it has items for. */

KERNEL sort_short_rows(LEAF_PARAMETERS) {
    local Key orders[GROUP];
    u32 width = length, rows = GROUP / width, top = GROUP_ID * rows;
    u32 size = min(rows, (u32)leaf_count - top) * width, slot = min((u32)ITEM_ID, size - 1);
    u32 first = slot - slot % width, start = top * width + first;
    Entry entry = fetch(ARGUMENTS, (Buffers){0, 0}, flip, start, top * width, slot);
    Key order = orders[ITEM_ID] = order_of(entry.key);
    SYNCHRONIZE;
    u32 rank = 0;
    for (u32 other = first; other < first + width; other++)
        rank += other < slot ? orders[other] <= order : orders[other] < order;
    if (ITEM_ID < size) deliver(LEAF_SINK, start + rank, entry.key, entry.payload);
}
