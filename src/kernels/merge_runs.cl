/* The body of a loop that merges sorted runs of `run_` keys in pairs, along each row. A turn gives
 * `share_` of the results, so it first finds how many of those before them come from each run.
 * BEFORE(a, b) is a user's order, which may be no order at all. */

#define RIGHT_GOES_FIRST(left, right)                                                           \
    ({                                                                                          \
        keys__t a_ = keys_[descending_ ? left : right], b_ = keys_[descending_ ? right : left]; \
        bool goes_first_ = BEFORE(a_, b_);                                                      \
        if (progress_->failure) goto stop_;                                                     \
        goes_first_;                                                                            \
    })

/* Where the left run has got to when the results have got to `at`. */
#define SPLIT(at)                                                                       \
    ({                                                                                  \
        i64 low_ = (at) - (end_ - middle_) > start_ ? (at) - (end_ - middle_) : start_, \
            high_ = (at) < middle_ ? (at) : middle_;                                    \
        while (low_ < high_) {                                                          \
            i64 guess_ = (low_ + high_) / 2;                                            \
            if (RIGHT_GOES_FIRST(guess_, middle_ + (at)-guess_ - 1)) high_ = guess_;    \
            else low_ = guess_ + 1;                                                     \
        }                                                                               \
        low_;                                                                           \
    })

i64 row_start_ = row_ * length_, row_end_ = row_start_ + length_;
i64 at_ = row_start_ + column_ * share_, last_ = at_ + share_ < row_end_ ? at_ + share_ : row_end_;
while (at_ < last_) {
    i64 start_ = row_start_ + ((at_ - row_start_) & -(2 * run_));
    i64 middle_ = start_ + run_ < row_end_ ? start_ + run_ : row_end_;
    i64 end_ = middle_ + run_ < row_end_ ? middle_ + run_ : row_end_;
    i64 left_ = SPLIT(at_), right_ = middle_ + at_ - left_;
    for (; at_ < last_ && at_ < end_; at_++) {
        bool from_right_ = left_ == middle_ || (right_ < end_ && RIGHT_GOES_FIRST(left_, right_));
        i64 from_ = from_right_ ? right_ : left_;
        right_ += from_right_, left_ += !from_right_;
        merged_keys_[at_] = keys_[from_];
        merged_order_[at_] = run_ == 1 ? from_ - row_start_ + origin_ : order_[from_];
    }
    /* The next turn starts there, so otherwise a key would be lost. */
    if (left_ != SPLIT(at_)) FAIL(NOT_AN_ORDER, 0);
}
#undef RIGHT_GOES_FIRST
#undef SPLIT
