package leetcode;

import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Runs a LeetCode class: Driver CLASS... The protocol is in ../mod.rs. A solution imports the nested classes. */
public final class Driver {
    public static class ListNode {
        public int val;
        public ListNode next;

        public ListNode() {}
        public ListNode(int val) { this.val = val; }
        public ListNode(int val, ListNode next) { this.val = val; this.next = next; }
    }

    public static class TreeNode {
        public int val;
        public TreeNode left, right;

        public TreeNode() {}
        public TreeNode(int val) { this.val = val; }
        public TreeNode(int val, TreeNode left, TreeNode right) { this.val = val; this.left = left; this.right = right; }
    }

    public static class Pair<K, V> {
        private final K key;
        private final V value;

        public Pair(K key, V value) { this.key = key; this.value = value; }
        public K getKey() { return key; }
        public V getValue() { return value; }
        @Override public String toString() { return key + "=" + value; }
        @Override public int hashCode() { return 31 * Objects.hashCode(key) + Objects.hashCode(value); }
        @Override public boolean equals(Object other) {
            return other instanceof Pair && Objects.equals(key, ((Pair<?, ?>) other).key)
                && Objects.equals(value, ((Pair<?, ?>) other).value);
        }
    }

    private static final int MOST_NODES = 1_000_000;
    private static final Map<Type, String> NAMES = Map.ofEntries(
        Map.entry(int.class, "i32"), Map.entry(Integer.class, "i32"),
        Map.entry(long.class, "i64"), Map.entry(Long.class, "i64"),
        Map.entry(double.class, "float"), Map.entry(Double.class, "float"),
        Map.entry(float.class, "float"), Map.entry(Float.class, "float"),
        Map.entry(boolean.class, "bool"), Map.entry(Boolean.class, "bool"),
        Map.entry(char.class, "char"), Map.entry(Character.class, "char"),
        Map.entry(String.class, "string"), Map.entry(void.class, "void"),
        Map.entry(ListNode.class, "ListNode"), Map.entry(TreeNode.class, "TreeNode"));

    private static final StringBuilder answer = new StringBuilder();
    private static String input;
    private static int at;

    private Driver() {}

    /** That of an array or a List, and otherwise null. */
    private static Type itemOf(Type type) {
        if (type instanceof Class) return ((Class<?>) type).getComponentType();
        if (!(type instanceof ParameterizedType)) return null;
        ParameterizedType generic = (ParameterizedType) type;
        boolean isList = generic.getRawType() == List.class;
        return isList ? generic.getActualTypeArguments()[0] : null;
    }

    private static String nameOf(Type type) {
        return itemOf(type) == null ? NAMES.getOrDefault(type, "?") : "[".concat(nameOf(itemOf(type))).concat("]");
    }

    /** Steps over the token, if that is next. */
    private static boolean take(String token) {
        if (input.startsWith(",", at)) at++;
        boolean isNext = input.startsWith(token, at);
        if (isNext) at += token.length();
        return isNext;
    }

    private static String scalar() {
        boolean isQuoted = take("\"");
        StringBuilder text = new StringBuilder();
        while ((isQuoted ? "\"" : ",]").indexOf(input.charAt(at)) < 0) {
            if (input.charAt(at) == '\\') at++;
            text.append(input.charAt(at++));
        }
        if (isQuoted) at++;
        return text.toString();
    }

    private static Object read(Type type) {
        if (type == int.class || type == Integer.class) return Integer.valueOf(scalar());
        if (type == long.class || type == Long.class) return Long.valueOf(scalar());
        if (type == double.class || type == Double.class) return Double.valueOf(scalar());
        if (type == float.class || type == Float.class) return Float.valueOf(scalar());
        if (type == boolean.class || type == Boolean.class) return Boolean.valueOf(scalar());
        if (type == char.class || type == Character.class) return scalar().charAt(0);
        if (type == String.class) return scalar();
        List<Object> items = new ArrayList<>();
        Type item = itemOf(type) == null ? int.class : itemOf(type);
        for (take("["); !take("]"); ) items.add(take("null") ? null : read(item));
        if (type == ListNode.class) return listOf(items);
        if (type == TreeNode.class) return treeOf(items);
        if (!(type instanceof Class)) return items;
        Object array = Array.newInstance((Class<?>) item, items.size());
        for (int i = 0; i < items.size(); i++) Array.set(array, i, items.get(i));
        return array;
    }

    private static ListNode listOf(List<Object> values) {
        ListNode head = null;
        for (int i = values.size() - 1; i >= 0; i--) head = new ListNode((Integer) values.get(i), head);
        return head;
    }

    private static TreeNode treeOf(List<Object> values) {
        List<TreeNode> nodes = new ArrayList<>();
        for (Object value : values) nodes.add(value == null ? null : new TreeNode((Integer) value));
        int child = 1;
        for (TreeNode node : nodes) {
            if (node != null && child < nodes.size()) node.left = nodes.get(child++);
            if (node != null && child < nodes.size()) node.right = nodes.get(child++);
        }
        return nodes.isEmpty() ? null : nodes.get(0);
    }

    /** A list in order, or a tree in level order. */
    private static List<Object> valuesOf(Object first) {
        List<Object> nodes = new ArrayList<>();
        nodes.add(first);
        for (int i = 0; i < nodes.size(); i++) {
            if (i > 2 * MOST_NODES) {
                System.err.println("\nthe answer has a cycle, or more than " + MOST_NODES + " nodes");
                System.exit(1);
            }
            Object node = nodes.get(i);
            if (node instanceof ListNode) {
                nodes.set(i, ((ListNode) node).val);
                nodes.add(((ListNode) node).next);
            } else if (node != null) {
                nodes.set(i, ((TreeNode) node).val);
                nodes.add(((TreeNode) node).left);
                nodes.add(((TreeNode) node).right);
            }
        }
        while (!nodes.isEmpty() && nodes.get(nodes.size() - 1) == null) nodes.remove(nodes.size() - 1);
        return nodes;
    }

    private static void write(Object value, Type type) {
        if (type == ListNode.class || type == TreeNode.class) {
            write(valuesOf(value).toArray(), Integer[].class);
        } else if (value != null && itemOf(type) != null) {
            Object items = value instanceof List ? ((List<?>) value).toArray() : value;
            answer.append('[');
            for (int i = 0; i < Array.getLength(items); i++) {
                if (i > 0) answer.append(',');
                write(Array.get(items, i), itemOf(type));
            }
            answer.append(']');
        } else if (value instanceof String || value instanceof Character) {
            answer.append('"');
            for (char c : value.toString().toCharArray()) {
                if (c < ' ') answer.append(String.format("\\u%04x", (int) c));
                else answer.append(c == '"' || c == '\\' ? "\\" : "").append(c);
            }
            answer.append('"');
        } else {
            answer.append(value);
        }
    }

    /** By their descriptions, since reflection has no fixed order. No class is initialized. */
    private static Map<String, Executable> table(String[] owners) throws ClassNotFoundException {
        Map<String, Executable> table = new TreeMap<>();
        for (String owner : owners) {
            Class<?> found = Class.forName(owner, false, Driver.class.getClassLoader());
            List<Executable> members = new ArrayList<>(Arrays.asList(found.getDeclaredMethods()));
            members.addAll(Arrays.asList(found.getDeclaredConstructors()));
            for (Executable member : members) {
                if (member.isSynthetic() || Modifier.isPrivate(member.getModifiers())) continue;
                List<String> words = new ArrayList<>(List.of(owner, "<init>", nameOf(resultOf(member))));
                if (member instanceof Method) words.set(1, member.getName());
                for (Type type : member.getGenericParameterTypes()) words.add(nameOf(type));
                member.setAccessible(true);
                table.put(String.join(" ", words), member);
            }
        }
        return table;
    }

    private static Type resultOf(Executable member) {
        return member instanceof Method ? ((Method) member).getGenericReturnType() : void.class;
    }

    private static void run(List<Executable> table) throws ReflectiveOperationException {
        boolean isDesign = (Boolean) read(boolean.class);
        for (Object solution = null; take("["); take("]")) {
            Executable member = table.get((Integer) read(int.class));
            Type[] types = member.getGenericParameterTypes();
            Object[] arguments = new Object[types.length];
            for (int i = 0; i < types.length; i++) arguments[i] = read(types[i]);
            if (member instanceof Constructor) {
                solution = ((Constructor<?>) member).newInstance(arguments);
                answer.append(isDesign ? "[null" : "");
                continue;
            }
            Object result = ((Method) member).invoke(solution, arguments);
            answer.append(isDesign ? "," : "");
            if (resultOf(member) == void.class && !isDesign && types.length > 0) write(arguments[0], types[0]);
            else write(result, resultOf(member));
        }
        answer.append(isDesign ? "]\n" : "\n");
    }

    /** With no frames but the solution's, and those that it called. */
    private static Throwable ownPart(Throwable error) {
        StackTraceElement[] frames = error.getStackTrace();
        int end = frames.length;
        while (end > 0 && frames[end - 1].getClassName().matches("(leetcode|java|jdk)\\..*")) end--;
        error.setStackTrace(Arrays.copyOf(frames, end));
        return error;
    }

    public static void main(String[] owners) throws Throwable {
        PrintStream out = System.out;
        System.setOut(System.err);
        Map<String, Executable> table = table(owners);
        if ("describe".equals(System.getenv("JUDGE_DRIVER"))) {
            for (String row : table.keySet()) answer.append(row).append('\n');
        } else {
            input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
            try {
                for (take("["); take("["); take("]")) run(new ArrayList<>(table.values()));
            } catch (InvocationTargetException | ExceptionInInitializerError error) {
                throw ownPart(error.getCause());
            }
        }
        byte[] bytes = answer.toString().getBytes(StandardCharsets.UTF_8);
        out.write(bytes, 0, bytes.length);
        out.flush();
    }
}
