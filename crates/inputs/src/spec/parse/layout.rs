//! The lines that say what the input holds, and the variables that they declare.

use super::lex::Token;
use super::statement::word;
use super::term::{Cursor, Term};
use crate::spec::expr::Expr;
use crate::spec::model::{At, Block, Kind, Mistake, Node, Spec, Var};

const MOST_VARS: usize = 200;

pub struct Line {
    pub indent: usize,
    pub tokens: Vec<(Token, At)>,
    pub end: At,
}

impl Line {
    fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.tokens, self.end)
    }
}

#[derive(Default)]
pub struct Builder {
    pub spec: Spec,
    /// Of each block. They are resolved once the kind of every name is known.
    pub counts: Vec<Term>,
    block: Option<usize>,
    scopes: Vec<usize>,
    next_scope: usize,
}

/// Each line of the first one's depth, with the lines that are indented under it.
fn outline(mut lines: &[Line]) -> Result<Vec<(&Line, &[Line])>, Mistake> {
    let mut found: Vec<(&Line, &[Line])> = Vec::new();
    while let [head, rest @ ..] = lines {
        if found.first().is_some_and(|(first, _)| first.indent != head.indent) {
            return Err(head.cursor().at().mistake("indent this line like one of those above it"));
        }
        let under;
        (under, lines) = rest.split_at(rest.iter().take_while(|line| line.indent > head.indent).count());
        let opens = head.cursor().eat_word("repeat") || head.cursor().eat_word("either");
        match under.first() {
            None if opens => return Err(head.end.mistake("expected indented lines below this one")),
            Some(line) if !opens => {
                return Err(line
                    .cursor()
                    .at()
                    .mistake("only the lines under `repeat` and `either` are indented"));
            }
            _ => found.push((head, under)),
        }
    }
    Ok(found)
}

impl Builder {
    pub fn lines(&mut self, lines: &[Line]) -> Result<Vec<Node>, Mistake> {
        let mut nodes = Vec::new();
        let outline = outline(lines)?;
        for (index, (head, under)) in outline.iter().enumerate() {
            let mut cursor = head.cursor();
            if cursor.eat_word("repeat") {
                let is_open_ended = self.block.is_none()
                    && index + 1 == outline.len()
                    && under.iter().all(|line| line.indent == under[0].indent);
                let count = self.count(&mut cursor, is_open_ended, &mut nodes)?;
                end_of_heading(&mut cursor)?;
                nodes.push(self.block(count, false, |this| this.lines(under))?);
            } else if cursor.eat_word("either") {
                end_of_heading(&mut cursor)?;
                nodes.extend(self.either(under, head.cursor().at())?);
            } else {
                nodes.extend(self.items(cursor)?);
            }
        }
        Ok(nodes)
    }

    /// `n?` declares `n`, where the count can be told by reading to the end.
    fn count(
        &mut self,
        cursor: &mut Cursor,
        is_open_ended: bool,
        nodes: &mut Vec<Node>,
    ) -> Result<Term, Mistake> {
        let count = cursor.term()?;
        if cursor.eat("?") {
            let name = count.name().filter(|_| is_open_ended).ok_or_else(|| {
                count.at.mistake("`n?` is for an array that ends its line, or a `repeat` of plain lines that ends the input")
            })?;
            let var = self.declare(name, Kind::Integer, count.at)?;
            self.spec.vars[var].is_hidden = true;
            nodes.push(Node::Value(var));
        }
        Ok(count)
    }

    fn items(&mut self, mut cursor: Cursor) -> Result<Vec<Node>, Mistake> {
        let mut nodes = Vec::new();
        while let at = cursor.at()
            && !cursor.rest.is_empty()
        {
            if let Some(word) = word(&mut cursor)? {
                nodes.push(Node::Value(self.declare("", Kind::Word(vec![word]), at)?));
                continue;
            }
            let name = match cursor.advance() {
                Some(Token::Name(name)) => name,
                Some(Token::Symbol("...")) => {
                    return Err(at.mistake("write a row of values as `a[n]`, and rows with `repeat n:`"));
                }
                Some(Token::Symbol(":")) => {
                    return Err(at.mistake("a block starts with `repeat n:` or `either:`"));
                }
                _ => {
                    return Err(
                        at.mistake("expected a name; a line of input is written like `n m` or `a[n]`")
                    );
                }
            };
            let value = |this: &mut Self| Ok(vec![Node::Value(this.declare(name, Kind::Integer, at)?)]);
            if cursor.eat("[") {
                let is_open_ended = cursor.rest.len() == 3;
                let count = self.count(&mut cursor, is_open_ended, &mut nodes)?;
                cursor.expect("]")?;
                if cursor.eat("[") {
                    return Err(at.mistake(format!(
                        "write a table as `repeat n:` with `{name}[m]` indented under it"
                    )));
                }
                nodes.push(self.block(count, true, value)?);
            } else {
                nodes.extend(value(self)?);
            }
        }
        nodes.push(Node::EndLine);
        Ok(nodes)
    }

    fn either(&mut self, lines: &[Line], at: At) -> Result<[Node; 2], Mistake> {
        let tag = self.declare("", Kind::Integer, at)?;
        let mut words = Vec::new();
        let mut branches = Vec::new();
        for (line, _) in outline(lines)? {
            let mut cursor = line.cursor();
            let at = cursor.at();
            match word(&mut cursor)? {
                Some(word) if words.contains(&word) => {
                    return Err(at.mistake(format!("another line starts with `{word}`")));
                }
                Some(word) => words.push(word),
                None => return Err(at.mistake(
                    "under `either`, a line starts with a number or a word in quotes: `1 l r`, `\"add\" x`",
                )),
            }
            branches.push(self.scoped(|this| this.items(cursor))?);
        }
        self.spec.vars[tag].kind = Kind::Word(words);
        Ok([Node::Value(tag), Node::Either(tag, branches)])
    }

    pub fn block(
        &mut self,
        count: Term,
        is_array: bool,
        body: impl FnOnce(&mut Self) -> Result<Vec<Node>, Mistake>,
    ) -> Result<Node, Mistake> {
        let id = self.spec.blocks.len();
        let parent = self.block;
        let position = self.spec.vars.len();
        let at = count.at;
        let (nodes, beside, predicates) = Default::default();
        self.spec.blocks.push(Block {
            count: Expr::Number(0),
            body: nodes,
            parent,
            position,
            end: 0,
            is_array,
            beside,
            predicates,
        });
        self.counts.push(count);
        self.block = Some(id);
        self.spec.blocks[id].body =
            self.scoped(|this| this.declare("i", Kind::Position, at).and_then(|_| body(this)))?;
        self.spec.blocks[id].end = self.spec.vars.len();
        self.block = parent;
        Ok(Node::Block(id))
    }

    pub fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(self.next_scope);
        self.next_scope += 1;
        let result = inside(self);
        self.scopes.pop();
        result
    }

    pub fn declare(&mut self, name: &str, kind: Kind, at: At) -> Result<usize, Mistake> {
        let vars = &mut self.spec.vars;
        let is_twin = |var: &&Var| {
            var.name == name && var.kind == Kind::Integer && self.scopes.starts_with(&var.scopes)
        };
        if let Some(twin) = vars.iter().find(is_twin).filter(|_| kind == Kind::Integer && !name.is_empty()) {
            return Err(at.mistake(format!(
                "`{name}` is already a value on line {}; give this one another name",
                twin.at.line
            )));
        }
        if vars.len() == MOST_VARS {
            return Err(
                at.mistake(format!("a layout may have {MOST_VARS} names; write a long row as `a[n]`"))
            );
        }
        vars.push(Var {
            name: name.into(),
            at,
            kind,
            block: self.block,
            scopes: self.scopes.clone(),
            ..Var::default()
        });
        Ok(vars.len() - 1)
    }
}

fn end_of_heading(cursor: &mut Cursor) -> Result<(), Mistake> {
    cursor.expect(":")?;
    if cursor.rest.is_empty() {
        Ok(())
    } else {
        Err(cursor.at().mistake("put this on a line of its own, indented"))
    }
}
