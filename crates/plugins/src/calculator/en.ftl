examples-calculator = what is 15% of 80 / 5 miles in km
field-expression = expression
calc-unreadable = I cannot work out "{ $expression }".
    .hint = Use numbers, + - * / ^, brackets and units of the same kind; currencies are not known.
calc-by-zero = That divides by zero.
    .hint = Check the divisor.
calc-too-large = That is too large to work out in a second or to print in 2,000 digits.
    .hint = Try smaller numbers.
command-calc = Work out a sum or convert units
arg-calc-expression = The sum, in symbols or words
arg-calc-to = The unit to convert to
calc-too-deep = A sum's brackets may nest at most { $limit } deep.
    .hint = Work it out in parts.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-calculate = Calculating
