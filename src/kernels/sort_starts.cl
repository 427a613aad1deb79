/* Tells the host where the bins of a group's segment start. It can then list the next level while
 * the keys are moved. */

KERNEL find_starts(LEVEL_PARAMETERS) {
    Segment segment = segments[GROUP_ID];
    Piece first = {segment, 0, 0, segment.first_count, segment.chunks * (u32)parts};
    GLOBAL u32 *starts = (GLOBAL u32 *)(extents + 2 * chunk_count) + segment.first_bin;
    for (u32 bin = ITEM_ID; bin < segment.bins; bin += GROUP)
        starts[bin] = find_cursor(&first, bin, counts);
}
