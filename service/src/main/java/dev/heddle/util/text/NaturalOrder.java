package dev.heddle.util.text;

import com.google.common.base.Strings;

/** Orders names as people do: in either case, and with runs of digits as numbers, so that leaf2 comes before leaf10. */
public final class NaturalOrder {
    private NaturalOrder() {}

    /** Names that differ only in case or in leading zeros are in the order of their characters. */
    public static int compare(String one, String other) {
        int i = 0;
        int j = 0;
        while (i < one.length() && j < other.length()) {
            int endOfOne = endOfDigits(one, i);
            int endOfOther = endOfDigits(other, j);
            boolean numbers = endOfOne > i && endOfOther > j;
            int order = numbers
                    ? compareNumbers(one.substring(i, endOfOne), other.substring(j, endOfOther))
                    : Character.compare(Character.toLowerCase(one.charAt(i)), Character.toLowerCase(other.charAt(j)));
            if (order != 0) {
                return order;
            }
            i = numbers ? endOfOne : i + 1;
            j = numbers ? endOfOther : j + 1;
        }
        int order = Boolean.compare(i < one.length(), j < other.length());
        return order != 0 ? order : one.compareTo(other);
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    private static int compareNumbers(String one, String other) {
        int length = Math.max(one.length(), other.length());
        return Strings.padStart(one, length, '0').compareTo(Strings.padStart(other, length, '0'));
    }
}
