// A stand-in for the parts of Unity that the package's components use. Its maths is System.Numerics'.
using System;
using System.Collections.Generic;
using System.Linq;
using N = System.Numerics;

namespace UnityEngine
{
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class TextAsset { public byte[] bytes; }
    public static class Time { public static float deltaTime = 1f / 64; }
    public static class Application { public static string productName = "stand-in", persistentDataPath = "."; }

    public static class Debug
    {
        public static bool isDebugBuild = false;
        public static void Log(object message, object context) => Console.Error.WriteLine(message);
        public static void LogWarning(object message, object context) => Console.Error.WriteLine(message);
    }

    public struct Vector3
    {
        public float x, y, z;
        public Vector3(float x, float y, float z) { this.x = x; this.y = y; this.z = z; }
        internal N.Vector3 Value => new N.Vector3(x, y, z);
        internal static Vector3 Of(N.Vector3 v) => new Vector3(v.X, v.Y, v.Z);
        public static Vector3 operator +(Vector3 a, Vector3 b) => Of(a.Value + b.Value);
        public static Vector3 operator -(Vector3 a, Vector3 b) => Of(a.Value - b.Value);
        public float magnitude => Value.Length();
        public static Vector3 Scale(Vector3 a, Vector3 b) => Of(a.Value * b.Value);
    }

    public struct Quaternion
    {
        internal N.Quaternion Value;
        public Quaternion(float x, float y, float z, float w) { Value = new N.Quaternion(x, y, z, w); }
        public float x => Value.X;
        public float y => Value.Y;
        public float z => Value.Z;
        public float w => Value.W;
        public static Quaternion Inverse(Quaternion q) => new Quaternion { Value = N.Quaternion.Inverse(q.Value) };
        public static Quaternion operator *(Quaternion a, Quaternion b) => new Quaternion { Value = a.Value * b.Value };
        public static Vector3 operator *(Quaternion a, Vector3 v) => Vector3.Of(N.Vector3.Transform(v.Value, a.Value));
    }

    public class Transform
    {
        readonly List<Transform> children = new List<Transform>();
        public Transform parent;
        public string name;
        public Vector3 localPosition, localScale = new Vector3(1, 1, 1);
        public Quaternion localRotation = new Quaternion(0, 0, 0, 1);
        public int childCount => children.Count;
        public Transform GetChild(int index) => children[index];
        public void SetParent(Transform next, bool keepsWorldPlace) => (parent = next).children.Add(this);

        internal N.Matrix4x4 World =>
            N.Matrix4x4.CreateScale(localScale.Value) * N.Matrix4x4.CreateFromQuaternion(localRotation.Value) *
            N.Matrix4x4.CreateTranslation(localPosition.Value) * (parent == null ? N.Matrix4x4.Identity : parent.World);

        public Quaternion rotation => parent == null ? localRotation : parent.rotation * localRotation;
        public bool IsChildOf(Transform other) => this == other || (parent != null && parent.IsChildOf(other));
        public Vector3 TransformPoint(Vector3 point) => Vector3.Of(N.Vector3.Transform(point.Value, World));
        public Vector3 InverseTransformDirection(Vector3 direction) => Quaternion.Inverse(rotation) * direction;

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            N.Matrix4x4 inverse;
            N.Matrix4x4.Invert(World, out inverse);
            return Vector3.Of(N.Vector3.Transform(point.Value, inverse));
        }
    }

    public struct LayerMask
    {
        int value;
        public static implicit operator int(LayerMask mask) => mask.value;
        public static implicit operator LayerMask(int value) => new LayerMask { value = value };
    }

    public enum QueryTriggerInteraction { Ignore }
    public struct RaycastHit { public Vector3 point, normal; public float distance; public Collider collider; }

    /// <summary>An endless plane on the first layer.</summary>
    public class Collider { public Transform transform; internal N.Plane Plane; }

    public static class Physics
    {
        internal static readonly List<Collider> Colliders = new List<Collider>();

        public static int RaycastNonAlloc(Vector3 origin, Vector3 direction, RaycastHit[] hits, float most, int mask, QueryTriggerInteraction triggers)
        {
            int count = 0;
            N.Vector3 way = N.Vector3.Normalize(direction.Value);
            foreach (Collider each in Colliders)
            {
                float distance = -N.Plane.DotCoordinate(each.Plane, origin.Value) / N.Plane.DotNormal(each.Plane, way);
                if ((mask & 1) == 0 || !(distance >= 0 && distance <= most)) continue;
                Vector3 point = Vector3.Of(origin.Value + way * distance);
                hits[count++] = new RaycastHit { point = point, normal = Vector3.Of(each.Plane.Normal), distance = distance, collider = each };
            }
            return count;
        }
    }

    public class Mesh
    {
        internal List<string> Shapes;
        public int GetBlendShapeIndex(string name) => Shapes.IndexOf(name);
        public int GetBlendShapeFrameCount(int shape) => 1;
        public float GetBlendShapeFrameWeight(int shape, int frame) => 100;
    }

    public class SkinnedMeshRenderer
    {
        internal readonly float[] Weights = new float[64];
        public Mesh sharedMesh;
        public void SetBlendShapeWeight(int shape, float weight) => Weights[shape] = weight;
    }

    public class MonoBehaviour
    {
        internal readonly List<object> Components = new List<object>();
        public Transform transform = new Transform { name = "object" };
        public string name => transform.name;
        public int GetInstanceID() => GetHashCode();
        public T[] GetComponentsInChildren<T>(bool includesInactive) => Components.OfType<T>().ToArray();

        /// <summary>One of the private methods that Unity calls by name.</summary>
        internal Action Message(string method) => (Action)Delegate.CreateDelegate(typeof(Action), this, method);
    }
}
