import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;
import java.util.stream.Collectors;
import javax.tools.*;

/**
 * Lists the methods and types of Java files by javac's parser, in the format that score.py
 * describes. A field that holds a lambda is a method. Javac gives the extent of each
 * definition, and its code is the tokens there.
 */
public class Oracle extends TreePathScanner<Void, Void> {
    private static final Pattern TOKEN = Pattern.compile(
            "//[^\n]*|/\\*.*?\\*/|\"\"\".*?\"\"\"|\"(?:[^\"\\\\]++|\\\\.)*+\"|'\\\\?.\\w*'|\\w+|\\S",
            Pattern.DOTALL);

    private final String path;
    private final Deque<String> owners = new ArrayDeque<>();
    private final StringBuilder text;
    private final SourcePositions positions;

    public static void main(String[] arguments) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        var files = javac.getStandardFileManager(null, null, StandardCharsets.ISO_8859_1);
        for (String path : new BufferedReader(new InputStreamReader(System.in)).lines().toList()) {
            var problems = new DiagnosticCollector<JavaFileObject>();
            var source = files.getJavaFileObjects(path);
            var task = (JavacTask) javac.getTask(null, files, problems, null, null, source);
            CompilationUnitTree unit = task.parse().iterator().next();
            var found = problems.getDiagnostics().stream();
            if (found.anyMatch(problem -> problem.getKind() == Diagnostic.Kind.ERROR)) {
                System.out.println(path + "\t?");
            } else {
                CharSequence text = unit.getSourceFile().getCharContent(true);
                new Oracle(path, text, Trees.instance(task).getSourcePositions()).scan(unit, null);
            }
        }
    }

    Oracle(String path, CharSequence text, SourcePositions positions) {
        this.path = path;
        this.text = new StringBuilder(text);
        this.positions = positions;
    }

    @Override
    public Void visitClass(ClassTree type, Void unused) {
        if (type.getSimpleName().isEmpty()) {
            return super.visitClass(type, null);
        }
        return define(type.getSimpleName().toString(), type, () -> super.visitClass(type, null));
    }

    @Override
    public Void visitMethod(MethodTree method, Void unused) {
        String name = method.getReturnType() == null ? owners.getLast() : "" + method.getName();
        return define(name, method, () -> super.visitMethod(method, null));
    }

    @Override
    public Void visitVariable(VariableTree field, Void unused) {
        boolean isField = getCurrentPath().getParentPath().getLeaf() instanceof ClassTree;
        if (isField && isOrTakesLambda(field.getInitializer())) {
            return define("" + field.getName(), field, () -> super.visitVariable(field, null));
        }
        return super.visitVariable(field, null);
    }

    private static boolean isOrTakesLambda(ExpressionTree value) {
        List<? extends ExpressionTree> arguments = List.of();
        if (value instanceof MethodInvocationTree call) {
            arguments = call.getArguments();
        } else if (value instanceof NewClassTree creation) {
            arguments = creation.getArguments();
        }
        return value instanceof LambdaExpressionTree
                || arguments.stream().anyMatch(LambdaExpressionTree.class::isInstance);
    }

    private Void define(String name, Tree tree, Runnable visitChildren) {
        owners.addLast(name);
        visitChildren.run();
        CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
        int start = (int) positions.getStartPosition(unit, tree);
        int end = (int) positions.getEndPosition(unit, tree);
        int code = tokens(text.substring(start, end)).hashCode();
        System.out.println(path + "\t" + String.join(".", owners) + "\t" + name + "\t" + code);
        owners.removeLast();
        // Blanked, its tokens are no part of the definitions around it.
        text.replace(start, end, " ".repeat(end - start));
        return null;
    }

    /** The tokens without comments and trailing commas. */
    private static String tokens(String code) {
        return TOKEN.matcher(code).results().map(MatchResult::group)
                .filter(token -> !token.startsWith("//") && !token.startsWith("/*"))
                .collect(Collectors.joining(" "))
                .replace(", }", "}");
    }
}
