include "machine/Base.td"
#ifndef SAMPLE_TD
#define SAMPLE_TD
class Register;
defvar width = 32;
deftype Mask = bits<width>;

// Deprecated: use Wide.
class Op<string mnemonic, bits<2> mode = {0, 1}, list<Register> uses = []> : Base<mode>, Timed {
  field bits<8> code = 0;
  string text = mnemonic # " $dst";
#ifdef FAST
  int cycles;
#endif
  let code{1-0} = mode;
  defvar count = !size(uses);
  list<int> sizes = !foreach(use, uses, !foldl(0, use.parts, sum, part, !add(sum, part)));
  code check = [{ class Local { int def; }; return true; }];
}

multiclass Both<string mnemonic, bit isWide> : Single<mnemonic> {
  def _rr : Op<mnemonic, {1, 1}>;
  let cycles = 2 in
  def _rm : Op<mnemonic> { bit loads = isWide; }
  def NAME : Op<mnemonic>;
}

defm Add : Both<"add", 1>;
def : Pattern<(Add_rr $def, $class)> { int cost = 1; }
foreach i = {0-3} in
  foreach j = [1, 2] in
    def R#i#j : Register;
defset list<Op> Jumps = {
  if !eq(width, 32) then def Near : Op<"near">; else def Far : Op<"far">;
}
#endif
