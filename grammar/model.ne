# The model language. `pnpm grammar` turns this file into packages/parser/src/grammar.ts, through generate.ts.
#
# It reads one statement at a time: lexer.ts drops spaces, and lines.ts drops comments, joins continued lines and
# closes each statement with an `end` token. A quoted word matches a token's text, so it stays free as a name.
# Lists and operators recurse on the left, which Earley's algorithm parses in linear time.

@preprocessor typescript
@{%
import * as actions from "./build.ts";
import { replay } from "./replay.ts";
const lexer = replay([]);
// nearley types what a rule matched as a plain array; the actions know it as a tuple.
const build = actions as unknown as Record<keyof typeof actions, (parts: unknown[]) => unknown>;
%}
@lexer lexer

Statement ->
    Name "=" Expression ("start" Expression):? End                {% build.definition %}
  | Expression "~" Call Clauses End                               {% build.distributed %}
  | ("loglik" | "logprior") Expression Clauses End                {% build.rawTerm %}
  | "report" Name Range:? "=" Expression End                      {% build.report %}
  | "param" Declarations End                                      {% build.param %}
  | "random" Effects "~" Call End                                 {% build.random %}
  | "function" Name "(" Names:? ")" "=" Expression End            {% build.functionDefinition %}
  | "distribution" Name "(" "integer":? Name Range:? (";" Slots:?):? ")" "=" Expression Pieces End
                                                                  {% build.distribution %}
  | "time" Name ("within" Names):? ("start" Expression):? End     {% build.time %}
  | "d" "/" "dt" "(" Name ")" "=" Expression Changes End          {% build.equation %}
  | "use" Text End                                                {% build.use %}
  | Expression End                                                {% build.bareTerm %}

# Where `parseExpression` starts.
Lone -> Expression End {% id %}

Clauses -> null {% build.empty %} | Clauses Clause {% build.append %}
Clause ->
    "where" Expression                                {% build.where %}
  | "censored" ("left" | "right") "when" Expression   {% build.censored %}
  | "censored" "in" Interval ("when" Expression):?    {% build.intervalCensored %}
  | "truncated" (Interval | Range)                    {% build.truncated %}
  | "sampling":? "weight" Expression                  {% build.weight %}
  | "correlated" Expression ("within" Names):?        {% build.correlated %}

Changes -> null {% build.empty %} | Changes Change {% build.append %}
Change -> ("start" | "jump") Expression

Declarations -> Declaration {% build.append %} | Declarations "," Declaration {% build.append %}
Declaration -> Name By:? Settings
Settings -> null {% build.empty %} | Settings (Setting | Base) {% build.append %}

Slots -> Slot {% build.append %} | Slots "," Slot {% build.append %}
Slot -> Name SlotSettings
SlotSettings -> null {% build.empty %} | SlotSettings (Setting) {% build.append %}

# A start or a bound is a sum, not a comparison, so that `start 1 > 0` has one reading.
Setting -> Range {% build.setting %} | "start" Sum {% build.setting %}
Base -> "base" Label {% build.setting %}
Label -> Text {% id %} | Number {% id %} | "-" Number {% build.unary %}

Range ->
    (">" | ">=" | "<" | "<=") Sum   {% build.halfLine %}
  | "in" Interval                   {% build.inInterval %}
Interval -> ("(" | "[") Expression "," Expression (")" | "]") {% build.interval %}

Effects -> Effect {% build.append %} | Effects "," Effect {% build.append %}
Effect -> Name By {% build.effect %}
By -> "[" Names "]"
Names -> Name {% build.append %} | Names "," Name {% build.append %}

Pieces -> null {% build.empty %} | Pieces "," Piece {% build.append %}
Piece -> Name ("(" Name ")"):? "=" Expression {% build.piece %}

# From the loosest binding to the tightest.
Expression -> Expression "or" Conjunction {% build.binary %} | Conjunction {% id %}
Conjunction -> Conjunction "and" Negation {% build.binary %} | Negation {% id %}
Negation -> "not" Negation {% build.unary %} | Sum Comparator Sum {% build.binary %} | Sum {% id %}
Sum -> Sum "+" Product {% build.binary %} | Sum "-" Product {% build.binary %} | Product {% id %}
Product -> Product "*" Factor {% build.binary %} | Product "/" Factor {% build.binary %} | Factor {% id %}
Factor ->
    "-" Factor          {% build.unary %}
  | "+" Factor          {% build.unary %}
  | Atom %power Factor  {% build.binary %}
  | Atom                {% id %}
Atom ->
    Number                    {% id %}
  | Text                      {% id %}
  | Name                      {% id %}
  | Call                      {% id %}
  | Name "[" Arguments "]"    {% build.index %}
  | "(" Expression ")"        {% build.bracketed %}
Call -> Name "(" Arguments:? ")" {% build.call %}
Arguments -> Expression {% build.append %} | Arguments "," Expression {% build.append %}

Comparator -> %comparison {% id %}
Name -> %name {% build.name %}
Number -> %number {% build.number %}
Text -> %text {% build.text %}
End -> %end {% id %}
