using System;

namespace Feersum;

// What .NET can do with a ratio that it is given as an object, because no decimal is equal to it.
internal sealed partial class Ratio : IFormattable, IConvertible
{
    /// <summary>The nearest <c>decimal</c>, or if it is too large the nearest <c>double</c>.</summary>
    private IConvertible Approximation => Decimals.Suit(this) ? Decimals.Nearest(this) : Number.ToDouble(this);

    /// <summary>Only a format such as <c>F2</c> rounds it.</summary>
    public string ToString(string? format, IFormatProvider? formatProvider) =>
        string.IsNullOrEmpty(format) ? ToString() : ((IFormattable)Approximation).ToString(format, formatProvider);

    TypeCode IConvertible.GetTypeCode() => TypeCode.Object;

    string IConvertible.ToString(IFormatProvider? provider) => ToString();

    double IConvertible.ToDouble(IFormatProvider? provider) => Number.ToDouble(this);

    float IConvertible.ToSingle(IFormatProvider? provider) => (float)Number.ToDouble(this);

    object IConvertible.ToType(Type conversionType, IFormatProvider? provider) =>
        Approximation.ToType(conversionType, provider);

    bool IConvertible.ToBoolean(IFormatProvider? provider) => Approximation.ToBoolean(provider);

    char IConvertible.ToChar(IFormatProvider? provider) => Approximation.ToChar(provider);

    sbyte IConvertible.ToSByte(IFormatProvider? provider) => Approximation.ToSByte(provider);

    byte IConvertible.ToByte(IFormatProvider? provider) => Approximation.ToByte(provider);

    short IConvertible.ToInt16(IFormatProvider? provider) => Approximation.ToInt16(provider);

    ushort IConvertible.ToUInt16(IFormatProvider? provider) => Approximation.ToUInt16(provider);

    int IConvertible.ToInt32(IFormatProvider? provider) => Approximation.ToInt32(provider);

    uint IConvertible.ToUInt32(IFormatProvider? provider) => Approximation.ToUInt32(provider);

    long IConvertible.ToInt64(IFormatProvider? provider) => Approximation.ToInt64(provider);

    ulong IConvertible.ToUInt64(IFormatProvider? provider) => Approximation.ToUInt64(provider);

    decimal IConvertible.ToDecimal(IFormatProvider? provider) => Approximation.ToDecimal(provider);

    DateTime IConvertible.ToDateTime(IFormatProvider? provider) => Approximation.ToDateTime(provider);
}
