//! Traces as each language prints them.

use super::parse_query;

/// Compares each frame, written as `path:line owner.function` with `-` for what it lacks.
#[track_caller]
fn check(text: &str, frames: &[&str], prose: &str) {
    let parsed = parse_query(text);
    let mut found = Vec::new();
    for frame in &parsed.frames {
        found.push(format!(
            "{}:{} {}.{}",
            frame.path.as_deref().unwrap_or("-"),
            frame.line.unwrap_or(0),
            frame.owner.as_deref().unwrap_or("-"),
            frame.function.as_deref().unwrap_or("-"),
        ));
    }
    assert_eq!(found, frames);
    assert_eq!(parsed.prose, prose);
}

#[test]
fn python_is_turned_round_and_keeps_only_the_innermost_code() {
    check(
        r#"Traceback (most recent call last):
  File "C:\My Shop\main.py", line 9, in <module>
    run()
  File "/app/cart.py", line 3, in total
    return prices[name]
           ~~~~~~^^^^^^
KeyError: 'tea'
During handling of the above exception, another exception occurred:
Traceback (most recent call last):
  File "<stdin>", line 1, in ask
Stop"#,
        &[
            "/app/cart.py:3 -.total",
            "C:/My Shop/main.py:9 -.-",
            "-:1 -.ask",
        ],
        "return prices[name]\nKeyError: 'tea'\nStop",
    );
    check(
        "test_cart.py:8: in test_total\n    total()\ncart.py:3: in total\nE   KeyError",
        &["cart.py:3 -.total", "test_cart.py:8 -.test_total"],
        "E   KeyError",
    );
}

#[test]
fn pytest_s_long_frames_end_with_their_places() {
    check(
        "test_cart.py:8: \ntill.py:5: in pay\n    def total():\nE   KeyError: 'tea'\n\
         cart.py:3: KeyError",
        &["cart.py:3 -.-", "till.py:5 -.pay", "test_cart.py:8 -.-"],
        "E   KeyError: 'tea'\nKeyError",
    );
}

#[test]
fn the_frames_that_print_a_crash_are_no_places() {
    check(
        "./shop(logStackTrace+0x3e)[0x44]\n./shop(_shopAssert+0x6f)[0x45]\n./shop(pay+0x1)[0x46]",
        &["-:0 -.pay"],
        "",
    );
}

#[test]
fn javascript() {
    check(
        "TypeError: no price
    at async Cart.total [as sum] (file:///app/cart.mjs:3:7)
    at new Shop (webpack://shop/./src/shop.ts?abc:4:1)
    at Object.<anonymous> (C:\\Program Files (x86)\\main.js:5:1)
    at http://localhost:5173/src/app.js?t=1:6:2
pay/<@https://example.com/pay.js:7:1",
        &[
            "/app/cart.mjs:3 Cart.total",
            "src/shop.ts:4 -.Shop",
            "C:/Program Files (x86)/main.js:5 -.-",
            "/src/app.js:6 -.-",
            "/pay.js:7 -.pay",
        ],
        "TypeError: no price",
    );
}

#[test]
fn the_jvm_has_packages_for_folders_and_the_cause_first() {
    check(
        "Failed
\tat app//com.shop.Cart.lambda$total$0(Cart.java:3) ~[shop.jar:1]
\tat com.shop.Cart$Line.<init>(Cart.java:4)
Caused by: Empty
\tat com.shop.Till.pay$shop(Till.kt:5)
\tat java.base/java.lang.Thread.run(Native Method)
\t... 3 more",
        &[
            "com/shop/Till.kt:5 Till.pay",
            "-:0 Thread.run",
            "com/shop/Cart.java:3 Cart.total",
            "com/shop/Cart.java:4 Line.Line",
        ],
        "Failed\nCaused by: Empty",
    );
}

#[test]
fn c_sharp() {
    check(
        r"   at Shop.Cart.Total[T](List`1 lines) in C:\src\Cart.cs:line 3
   at Shop.Cart.<PayAsync>d__4.MoveNext()
   at Shop.Cart.<>c__DisplayClass1_0.<Add>b__0(Int32 n)
   at Shop.Cart..ctor()",
        &[
            "C:/src/Cart.cs:3 Cart.Total",
            "-:0 Cart.PayAsync",
            "-:0 Cart.Add",
            "-:0 Cart.Cart",
        ],
        "",
    );
}

#[test]
fn go() {
    check(
        "panic: nil map
goroutine 1 [running]:
example.com/shop/v2.(*Cart).Total.func1({0x1, 0x2})
\t/app/cart.go:3 +0x1d
created by main.serve in goroutine 1
\t/app/main.go:9 +0x2",
        &["/app/cart.go:3 Cart.Total", "/app/main.go:9 main.serve"],
        "panic: nil map",
    );
}

#[test]
fn rust() {
    check(
        "thread 'main' panicked at src/cart.rs:3:7:
no price
stack backtrace:
   1: <shop::Cart<T> as core::fmt::Debug>::fmt
             at ./src/cart.rs:4:5
   2:     0x55d0 - shop::pay::{{closure}}::h0123456789abcdef",
        &[
            "src/cart.rs:3 -.-",
            "src/cart.rs:4 Cart.fmt",
            "-:0 shop.pay",
        ],
        "panicked\nno price",
    );
    check(
        "panicked at 'no price', src/cart.rs:3:7",
        &["src/cart.rs:3 -.-"],
        "panicked at 'no price',",
    );
}

#[test]
fn ruby() {
    check(
        "cart.rb:3:in 'Shop::Cart#empty?': no price (KeyError)
\tfrom till.rb:4:in `block (2 levels) in pay'
\tfrom main.rb:5:in `block in <main>'",
        &["cart.rb:3 Cart.empty?", "till.rb:4 -.pay", "main.rb:5 -.-"],
        "no price (KeyError)",
    );
}

#[test]
fn php_names_each_function_one_line_late() {
    check(
        r"Uncaught Error: no price in /app/Cart.php:3
Stack trace:
#0 /app/Till.php(4): Shop\Cart->total()
#1 /app/index.php(5): Shop\Till::pay('tea')
#2 {main}",
        &[
            "/app/Cart.php:3 Cart.total",
            "/app/Till.php:4 Till.pay",
            "/app/index.php:5 -.-",
        ],
        "Uncaught Error: no price in",
    );
}

#[test]
fn c_and_cpp() {
    check(
        "shop: cart.c:2: int total(int): Assertion `n > 0' failed.
Assertion failed: (n), function add, file cart.c, line 3.
#0  0x00004005d4 in pay (cart=0x0, n=1) at src/till.c:4
    #1 0x4005d4 in int shop::Cart<int>::sum(char const*) const /app/cart.h:5:7
#2  0x00007f in raise () from /lib/libc.so.6
./shop *:6379(serve+0x1a)[0x4005d4]",
        &[
            "cart.c:2 -.total",
            "cart.c:3 -.add",
            "src/till.c:4 -.pay",
            "/app/cart.h:5 Cart.sum",
            "-:0 -.raise",
            "-:0 -.serve",
        ],
        "Assertion `n > 0' failed.\nAssertion failed: (n)",
    );
}

#[test]
fn elixir_dart_and_lua() {
    check(
        "    (shop 1.0.0) lib/till.ex:2: Shop.Till.pay(%{total: nil}, [])
    (shop 1.0.0) lib/cart.ex:3: anonymous fn/2 in Shop.Cart.total/1
#0      Cart.total.<anonymous closure> (package:shop/src/cart.dart:4:7)
package:shop/till.dart 5:7  Till.pay
\t...op/lua/cart.lua:6: in function 'M.total'",
        &[
            "lib/till.ex:2 Till.pay",
            "lib/cart.ex:3 Cart.total",
            "src/cart.dart:4 Cart.total",
            "till.dart:5 Till.pay",
            "lua/cart.lua:6 M.total",
        ],
        "",
    );
}

#[test]
fn colours_quotations_and_logs_hide_no_frame() {
    check(
        "```js\n> \x1b[90m    at total (cart.js:3:7)\x1b[39m\r\n```\n\
         web_1 | 2024-05-01T10:00:00Z   File \"cart.py\", line 4, in add\n\
         Empty\\n\\tat shop.Till.pay(Till.java:5)",
        &[
            "cart.py:4 -.add",
            "cart.js:3 -.total",
            "shop/Till.java:5 Till.pay",
        ],
        "Empty",
    );
}

#[test]
fn a_log_s_time_and_process_are_no_words() {
    check(
        "Apr 02 13:23:12 web shop[35]: [13:23:12] no price\nINTERNALERROR>     ^^^^\n\
         71:M # === BUG REPORT START ===",
        &[],
        "no price",
    );
}

#[test]
fn symfony_rust_on_windows_and_nested_lua_errors() {
    check(
        "In Cart.php line 3: no price\n Shop\\Cart->total() at /app/Till.php:4",
        &["Cart.php:3 Cart.total", "/app/Till.php:4 -.-"],
        "no price",
    );
    check(
        "2: 0x7ff7 - shop::cart::impl$0::total::async_fn$0<T>\n at C:\\shop\\cart.rs:3",
        &["C:/shop/cart.rs:3 cart.total"],
        "",
    );
    check(
        "async.lua:9: cart.lua:3: no price\ncart.lua: in function 'total'",
        &["cart.lua:3 -.-", "async.lua:9 -.-", "cart.lua:0 -.total"],
        ": : no price",
    );
}

#[test]
fn words_stay_words() {
    check(
        "Argument #1 must be a list in Cart.php:3",
        &["Cart.php:3 -.-"],
        "Argument #1 must be a list in",
    );
    check(
        "see `src\\cart.ts:3:7` again",
        &["src/cart.ts:3 -.-"],
        "see `` again",
    );
    for text in [
        "",
        "fails at example.com:80 at 10:30:15",
        "Fix #12 (again): cart.total()",
    ] {
        check(text, &[], text);
    }
}
