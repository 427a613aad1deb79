-- What the lines of random programs are made of: rows of a weight and a template. In a template,
-- `@(a b c)` is one of those words, and `$name` is what spec/fuzz/holes.lua makes. `$a` is an array
-- of the program's, which the other holes suit.
local recipes = {}

-- For arrays with any number of axes.
recipes.elementwise = {
  { 13, "$a $operator $operand" },
  { 9, "$operand $operator $a" },
  { 6, "$a:@(lt le gt ge eq ne minimum maximum minimum maximum complex)($operand)" },
  { 1, "@(- ~)$a" },
  { 4, "$a:@(abs floor abs():sqrt atan():sign isnan conj real imag copy)()" },
  { 4, "$a:astype $dtype" },
  { 3, "cl.where($mask, $a, $operand)" },
  { 2, "$a:expand_dims($new_axis) @(+ - *) $short" },
  { 2, "$source" },
  { 2, 'cl.fn(function(x, y) return x > y and x - y or 3 end)($a:astype "int32", $shorts)' },
}

recipes.shaped = {
  { 9, "$a[$key]" },
  { 2, "$a.T" },
  { 2, "$a:transpose$order" },
  { 2, "$a:@(flip expand_dims)($axis)" },
  { 4, "$a:reshape$reshaped" },
  { 1, "$a:broadcast_to$widened" },

  { 3, "$a:roll(@(-20 -16 -4 -1 1 2 3 17), @($axis $axis $axis nil))" },
  { 1, '$a:pad($widths, {mode = "constant", value = 1})' },
  { 2, '$a:pad($widths, {mode = "@(edge wrap reflect)"})' },
  { 1, "$a:tile$repeats" },
  { 1, "$a:rep(@(1 2 3), $axis)" },
  { 3, "cl.@(concat concat stack)($pieces, $axis)" },
  { 4, "$a:take($indices, $axis)" },

  { 9, "$a:@(sum sum sum prod min max argmin argmax any all count_nonzero){$reduction}" },
  { 3, "$a - $a:@(sum max min){axis = $axes, keepdims = true}" },
  { 6, "$a:cum@(sum sum prod min max){axis = @($axis $axis $axis nil), $scan}" },
  { 1, '$keys:scan_by_key($a, "@(add min max)")' },

  { 2, "$a:@(sort argsort){$sorting}" },
  { 1, "({$a:@(sort_by_key($alike,{$sorting}) topk($few,{$sorting}))})[@(1 2)]" },
  { 1, "({$a:unique{counts = true}})[@(1 2)]" },
  { 1, '$of_its_type:sort{axis = 1}:searchsorted($a, {side = "@(left right)"})' },
  { 2, "$a[@($mask $row_mask)]" },
  { 1, 'cl.fn(function(n) return $a$nth > 1 and n or -n end)(cl.arange(#$a, "int32") + 1)' },
  { 1, '@($a:nonzero() ($a:flatten():astype"int8"%50+1):bincount())' },
}

-- `$value` suits the place that the line names before it.
recipes.writes = {
  { 6, "$a[$key] = $value" },
  { 3, "$a[$element] = $value" },
  { 3, "$a[@($mask $mask $distinct_rows)] = $value" },
  { 3, "$a:assign($operand)" },
  { 3, "$a[$end_cut] = $a[$end_cut]@(+0 +1 :flip(1) :flip($axis):flip($axis))" },
  { 2, "$a:scatter_add($scatter)" },
  { 1, "cl.parallel_for(1, #$a, function(n) $a$nth = $a$nth > 1 and n % 7 or 9 end)" },
  { 1, "for n = 2, $rows do $a[n] = $a[n - 1] + $a[n] end" },
  { 1, "for _ = 1, $many do $a = $operand - $a end" },
  { 1, "for _ = 1, $several do $a = $a:@(roll(1,$axis) flip(1)+$a max{$kept}-$a) + $operand end" },
}

recipes.others = {
  { 2, "check($a[$element])" },
  { 1, "check($a:@(sum max argmin any)())" },
  { 1, "near($a:@(mean mean var var median){axis = $axes})" },
  { 1, "check($a)" },
  { 2, "cl.eval($a, $another)" },
  { 2, "collectgarbage()" },
}

return recipes
